"""Asks `inspect_calls` at most two questions about each real bug in `bugs/cases.py`. Prints a Markdown table.

usage: real_bugs.py BINARY [--verify] [--show] [BUG...]

A bug counts as found if a reply names a faulty line, and has the proving values there or on its next two lines.
`--verify` only checks that the faulty version shows the wrong result and the fixed one the right result. `--show`
prints the replies.
"""

from __future__ import annotations

import json
import mimetypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import client
from bugs.cases import BUGS, FIRST_STEP, FOLLOW, WORKING, Bug, Late, Question, Step
from client import Client
from compare import table

PATH = r"[\w@./-]+\.\w*[a-z]"
PLACE = re.compile(rf"(?P<path>{PATH}):(?P<line>\d+)(?::\d+)?|\b[Ll]ine (?P<bare>\d+)")
FUNCTION = re.compile(rf"([\w$#.]+) \((?:http://[\d.:]+)?({PATH}):\d+")


class Hunt(NamedTuple):
    is_found: bool
    replies: list[str]
    milliseconds: float


@contextmanager
def installed() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(Path(__file__).with_name("bugs") / name, folder)
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"], cwd=folder, check=True)
        yield Path(folder, "node_modules")


def content(packages: Path, bug: Bug, version: str, path: str) -> tuple[str, str] | None:
    """The type and text at a path of the bug's site."""
    if path == "/":
        head = f'<!doctype html><html lang="en"><title>{bug.name}</title><link rel="icon" href="data:,">'
        return "text/html", f'{head}\n{bug.page.html}\n<script type="module" src="/src/app.js"></script>'
    if path == "/src/app.js":
        return "text/javascript", bug.page.script
    inner = path.removeprefix("/src/").replace(f"{bug.package}/", f"{bug.package}-{version}/", 1)
    # Some modules import others without an extension.
    for file in ((packages / name).resolve() for name in (inner, f"{inner}.js")):
        if file.is_file() and file.is_relative_to(packages.resolve()):
            # Without its map, a file has the lines that the case names.
            return mimetypes.guess_type(file)[0] or "text/plain", re.sub(r"(?m)^//# sourceMappingURL=.*", "", file.read_text("utf-8"))
    return None


@contextmanager
def served(packages: Path, bug: Bug, version: str) -> Iterator[str]:
    """Gives the page's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (found := content(packages, bug, version, self.path)):
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", f"{found[0]}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(found[1].encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def perform(server: Client, steps: Sequence[Step]) -> list[str]:
    return [server.call(tool, **arguments) for tool, arguments in steps]


def expect(server: Client, bug: Bug, expected: str, where: str) -> None:
    reply = server.call("evaluate_script", function=f"() => {bug.page.result}")
    if json.dumps(expected) not in reply.splitlines():
        raise RuntimeError(f"{bug.name}, {where}: expected {expected!r} in {reply}")


def verify(server: Client, packages: Path, bug: Bug) -> None:
    for version, result in ((bug.faulty, bug.wrong), (bug.fixed, bug.right)):
        with served(packages, bug, version) as url:
            replies = [server.call("new_page", url=url), *perform(server, bug.working)]
            if bug.working:
                expect(server, bug, bug.works, f"the working run in {version}")
            replies += perform(server, bug.steps)
            expect(server, bug, result, version)
            if thrown := [reply for reply in replies if "Uncaught" in reply]:
                raise RuntimeError(f"{bug.name} throws in {version}: {thrown[0]}")
            server.call("close_page")


def is_faulty_file(bug: Bug, path: str) -> bool:
    """A reply may leave out leading folders, or give the whole address."""
    whole = f"/src/{bug.package}/{bug.file}"
    return whole.endswith(f"/{path}") or path.endswith(whole)


def is_found(bug: Bug, reply: str) -> bool:
    lines, path = reply.splitlines(), ""
    for index, line in enumerate(lines):
        for place in PLACE.finditer(line):
            path = place["path"] or path
            if is_faulty_file(bug, path) and int(place["line"] or place["bare"]) in bug.lines:
                # A line's number must not pass for a value.
                near = PLACE.sub("", "\n".join(lines[index : index + 3]))
                if all(re.search(value, near) for value in bug.proof):
                    return True
    return False


def action_of(reply: str) -> int:
    if not (named := re.search(r"\baction (\d+)", reply)):
        raise RuntimeError(f"expected `action N` in {reply}")
    return int(named[1])


def first_function(bug: Bug, reply: str, asked: object) -> str | None:
    named = FUNCTION.findall(reply)
    return next((name for name, path in named if name != asked and (f"{bug.package}/" in path or is_faulty_file(bug, path))), None)


def filled(question: Question, known: dict[Late, object]) -> Question:
    pairs = ((key, known[value] if isinstance(value, Late) else value) for key, value in question.items())
    return {key: value for key, value in pairs if value is not None}


def hunt(server: Client, url: str, bug: Bug, show: bool) -> Hunt:
    server.call("new_page", url=url, recordCalls=True)
    working, failing = perform(server, bug.working), perform(server, bug.steps)
    known: dict[Late, object] = {WORKING: action_of(working[-1]) if working else None, FIRST_STEP: action_of(failing[0])}
    replies, seconds = [], 0.0
    for question in bug.questions:
        arguments = filled(question, known)
        began = time.perf_counter()
        replies.append(server.attempt("inspect_calls", **arguments).text)
        seconds += time.perf_counter() - began
        if show:
            print(f"{bug.name}> inspect_calls {json.dumps(arguments)}\n{replies[-1]}\n", flush=True)
        if is_found(bug, replies[-1]):
            break
        known[FOLLOW] = first_function(bug, replies[-1], arguments.get("function"))
    # Last, so that the script is not the action that the questions are about.
    expect(server, bug, bug.wrong, "recorded")
    return Hunt(is_found(bug, replies[-1]), replies, seconds * 1000)


def main(binary: str, *arguments: str) -> str | None:
    names = set(arguments) - {"--verify", "--show"}
    if names - {bug.name for bug in BUGS}:
        return f"{__doc__}\nBugs: {', '.join(bug.name for bug in BUGS)}"
    bugs = [bug for bug in BUGS if bug.name in names or not names]
    # The results hold dates.
    os.environ["TZ"] = "UTC"
    rows, score = [["Bug", "Version", "Found", "Questions", "Bytes", "ms"]], 0
    with installed() as packages:
        with closing(Client(client.tabscope(binary))) as server:
            for bug in bugs:
                verify(server, packages, bug)
        if "--verify" in arguments:
            return print(f"{len(bugs)} bugs show in their faulty version, and not in the fixed one.")
        for bug in bugs:
            with served(packages, bug, bug.faulty) as url, closing(Client(client.tabscope(binary))) as server:
                try:
                    found, replies, milliseconds = hunt(server, url, bug, "--show" in arguments)
                    cells = ["yes" if found else "no", str(len(replies)), f"{len(''.join(replies).encode()):,}", f"{milliseconds:.0f}"]
                    score += found
                except (RuntimeError, TimeoutError) as error:
                    print(f"{bug.name}: {error!r}", file=sys.stderr)
                    cells = ["failed", "", "", ""]
            rows.append([f"`{bug.name}`", f"{bug.package} {bug.faulty}", *cells])
    table(rows)
    return print(f"Found {score} of {len(bugs)}.")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
