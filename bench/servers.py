"""Leads the bugs of the full-stack test apps to their server lines, and measures what following costs a request.
Prints two Markdown tables.

usage: servers.py BINARY [bugs|cost] [APP...]
"""

from __future__ import annotations

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median

import client
from client import Client
from compare import table

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "crates/tabscope/tests"
INSTALLED = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "tmp"
BUGS = json.loads((SOURCES / "npm/servers/bugs.json").read_text())
# What a reply must say on the line that names the faulty one.
SIGNS = {"error": "Server error", "swallowed": "caught", "value": "", "queries": "50 of them", "crash": "crashed"}
# A request that does little, and one with 51 queries.
PATHS = {"express": ["/api/cart", "/api/orders"], "hono": ["/api/cart", "/api/orders"], "next": ["/cart", "/orders"], "vite": ["/cart", "/orders"]}
AS_BROWSER = {"Sec-Fetch-Dest": "empty"}
ROUNDS, ROUND_SECONDS = 15, 0.25


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def started(command: list[str], port: int, **how: object) -> Iterator[None]:
    quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, start_new_session=True, **quiet, **how)
    try:
        deadline = time.time() + 120
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if time.time() > deadline or process.poll() is not None:
                raise RuntimeError(f"{command} does not listen")
            time.sleep(0.05)
        yield
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def postgres() -> Iterator[str]:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) or Path(shutil.which("initdb")).parent
    user = {"user": 65534} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        subprocess.run([programs / "initdb", "-D", "data", "-U", "shop", "--no-sync"], cwd=folder, check=True, capture_output=True, **user)
        port = free_port()
        with started([programs / "postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-k", "", "-p", str(port)], port, cwd=folder, **user):
            while subprocess.run([programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]).returncode:
                time.sleep(0.05)
            yield f"postgres://shop@127.0.0.1:{port}/postgres"


@contextmanager
def shop(name: str, runner: list[str], **variables: str) -> Iterator[tuple[int, Path]]:
    """A private copy of an app, started behind the words of `runner`. Gives its port and its folder."""
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=INSTALLED, ignore_cleanup_errors=True))), free_port()
        # Next asks the registry for its latest version. `fetch` refuses port 9 without connecting.
        environment = os.environ | variables | {"PORT": str(port), "NEXT_TELEMETRY_DISABLED": "1", "npm_config_registry": "http://127.0.0.1:9/"}
        environment.pop("DATABASE_URL", None)
        if name == "flask":
            shutil.copytree(SOURCES / "python/flask_app", folder, dirs_exist_ok=True)
            command = [str(INSTALLED / "python/bin/python"), "app.py"]
        else:
            packages, command = INSTALLED / "npm-servers", ["npm", "run", "dev"]
            shutil.copytree(SOURCES / "npm/servers" / name, folder, dirs_exist_ok=True)
            shutil.copytree(packages / "node_modules", folder / "node_modules", symlinks=True, copy_function=os.link)
            if name == "express":
                environment["DATABASE_URL"] = stack.enter_context(postgres())
            subprocess.run(["node", packages / "seed.mjs"], cwd=folder, env=environment, check=True)
        stack.enter_context(started(runner + command, port, cwd=folder, env=environment))
        yield port, folder


def lead_to_line(server: Client, url: str, bug: str, facts: dict[str, str], folder: Path) -> str:
    """The calls, time and tokens from the click to the faulty line."""
    lines = (folder / facts["file"]).read_text().splitlines()
    place = f"{facts['file']}:{next(number for number, line in enumerate(lines, 1) if facts['text'] in line)}"
    # The first round has a development server compile the route, and the crash cannot be repeated.
    for _ in range(1 if bug == "crash" else 2):
        server.call("navigate_page", url=url, recordCalls=bug == "value", timeout=120_000)
        time.sleep(1)
        began = time.perf_counter()
        replies = [server.call("click", uid=f'button "{facts["control"]}"')]
        names = lambda: any(SIGNS[bug] in line and place in line for line in replies[-1].splitlines())
        if bug == "value":
            replies.append(server.attempt("inspect_calls", value="13.39 EUR").text)
        elif not names():
            replies.append(server.attempt("wait_for", text=["never shown"], timeout=5000).text)
        taken = (time.perf_counter() - began) * 1000
        if bug == "value":
            time.sleep(3)
    calls = f"{len(replies)} call{'s' * (len(replies) > 1)}"
    is_found = names() or bug == "value" and facts["text"] in replies[-1]
    return f"{calls}, {taken:.0f} ms, {client.count_tokens(''.join(replies))} tokens" if is_found else "missed"


def bugs(binary: str, names: list[str]) -> None:
    rows = [["", *SIGNS]]
    for name in names:
        runner = [binary, "run", "--recordCalls", "--"]
        with shop(name, runner) as (port, folder), closing(Client(client.tabscope(binary))) as server:
            found = {bug: lead_to_line(server, f"http://127.0.0.1:{port}/", bug, facts, folder) for bug, facts in BUGS[name].items()}
        rows.append([name, *(found.get(bug, "") for bug in SIGNS)])
    table(rows)


def latency(port: int, path: str, headers: dict[str, str], seconds: float) -> float:
    """The median of one request after another, in milliseconds."""
    durations, end = [], time.perf_counter() + seconds
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        while (began := time.perf_counter()) < end or len(durations) < 3:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            response.read()
            durations.append((time.perf_counter() - began) * 1000)
            if response.status != 200 or bool(response.getheader("x-tabscope-request")) != bool(headers):
                raise RuntimeError(f"{path}: {response.status} {response.getheaders()}")
    return median(durations)


def cost(binary: str, names: list[str]) -> None:
    rows = [["ms for a request", "alone", "no tabscope connected", "another program's, with a page open", "followed"]]
    for name in filter(PATHS.__contains__, names):
        with ExitStack() as stack:
            runner, elsewhere = [binary, "run", "--"], stack.enter_context(tempfile.TemporaryDirectory())
            alone, _ = stack.enter_context(shop(name, []))
            unseen, _ = stack.enter_context(shop(name, runner, TABSCOPE_RUNTIME_DIR=f"{elsewhere}/run"))
            seen, _ = stack.enter_context(shop(name, runner))
            server = stack.enter_context(closing(Client(client.tabscope(binary))))
            server.call("navigate_page", url=f"http://127.0.0.1:{seen}/", timeout=120_000)
            # The ways take turns, so that a change in the machine's load meets them all.
            turns = lambda path, ways: list(zip(*([latency(port, path, headers, ROUND_SECONDS) for port, headers in ways] for _ in range(ROUNDS))))
            for path in PATHS[name]:
                for port in (alone, unseen, seen):
                    latency(port, path, {}, 5)
                base, *others = turns(path, [(alone, {}), (unseen, {}), (seen, {})])
                ratios = [median(taken / before for taken, before in zip(way, base)) for way in others]
                plain, followed = turns(path, [(alone, {}), (seen, AS_BROWSER)])
                extra = median(taken - before for taken, before in zip(followed, plain))
                rows.append([f"{name} {path}", f"{median(base):.2f}", *(f"{ratio - 1:+.0%}" for ratio in ratios), f"{extra:+.1f} ms"])
    table(rows)


def main(binary: str, *words: str) -> None:
    if not (INSTALLED / "npm-servers").is_dir():
        sys.exit("The apps' packages are missing. `scripts/test servers::shops` installs them.")
    names = [word for word in words if word in BUGS] or list(BUGS)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TABSCOPE_RUNTIME_DIR"] = f"{folder}/run"
        for part in [part for part in (bugs, cost) if part.__name__ in words] or [bugs, cost]:
            part(str(Path(binary).resolve()), names)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
