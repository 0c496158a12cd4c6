"""Profiles the slow and leaking pages of `apps/orders` and `apps/shop`, and counts the verdicts of comparisons. Prints
Markdown tables.

usage: profiles.py BINARY [causes] [leaks] [verdicts]

`verdicts` keeps the machine busy, at a load that changes every few seconds, and takes about a quarter of an hour.
"""

from __future__ import annotations

import multiprocessing
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import client
from causes import await_page
from client import Client
from compare import table
from tasks import step

RUNS = 10
COMPARISONS = 20
PLANTED_COMPARISONS = 5
SCROLL = "async () => { for (let n = 0; n < 40; n++) { scrollBy(0, 100); await new Promise(requestAnimationFrame) } }"


def click(name: str) -> dict[str, object]:
    return step("click", uid=f'button "{name}"')


# The app, its page, the steps (none for a load), and the place that the summary must name.
SLOW = [
    ("orders", "/orders", "Export", [click("Export")], "buildExport (src/Orders.jsx:14"),
    ("orders", "/orders", "Star", [click("Star")], "OrderRow (src/Orders.jsx:9"),
    ("orders", "/charts", "Load", [], "src/main.jsx:6"),
    ("orders", "/jank", "Scroll", [step("evaluate_script", function=SCROLL)], "updateParallax (src/Misc.jsx:10"),
    ("orders", "/jank", "Animate", [click("Animate")], "updateParallax (src/Misc.jsx:10"),
    ("orders", "/work", "Crunch", [click("Crunch")], "crunchPrimes (src/crunch.worker.js:1"),
    ("orders", "/work", "Widget", [click("Widget")], "slowWidget (http"),
    ("shop", "/notes", "Type", [step("fill", uid='textbox "New note"', value="a")], "Notes.tsx:19"),
]
LEAKS = [
    ("/leak", ["Open", "Close"], "onResize at src/Misc.jsx:27"),
    ("/leak?mode=store", ["Open", "Close"], "via context subscribers"),
    ("/leak?mode=fixed", ["Open", "Close"], "No leak found"),
    ("/clean", ["Open", "Close"], "No leak found"),
    ("/work", ["Keep"], "src/crunch.worker.js:3"),
]


@contextmanager
def served(app: str, is_built: bool) -> Iterator[tuple[str, Path]]:
    """Serves a copy of the app on a free port, and gives its origin and its folder."""
    folder = Path(tempfile.gettempdir(), "tabscope-profiles", app)
    shutil.copytree(Path(__file__).with_name("apps") / app, folder, dirs_exist_ok=True)
    quietly = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund"], check=True, **quietly)
    if is_built:
        subprocess.run(["npx", "vite", "build"], check=True, **quietly)
    with socket.create_server(("", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["npx", "vite", "preview" if is_built else "dev", "--port", str(port), "--host", "127.0.0.1"]
    server = subprocess.Popen(command, start_new_session=True, **quietly)
    try:
        await_page(f"http://localhost:{port}/")
        yield f"http://localhost:{port}", folder
    finally:
        os.killpg(server.pid, signal.SIGTERM)


def causes(server: Client, orders: str, _: Path) -> None:
    rows = [["Page", "Action", "Named in the first summary", "Bytes"]]
    with served("shop", is_built=False) as (shop, _):
        for app, path, action, steps, place in SLOW:
            server.call("navigate_page", url={"orders": orders, "shop": shop}[app] + path)
            summary = server.call("performance_start_trace", reload=not steps, steps=steps)
            rows.append([f"`{app}` `{path}`", action, "yes" if place in summary else "NO", f"{len(summary.encode()):,}"])
    table(rows)


def leaks(server: Client, orders: str, _: Path) -> None:
    rows = [["Page, each opened after the last", "Right", "Seconds"]]
    for path, buttons, expected in LEAKS:
        server.call("navigate_page", url=orders + path)
        began = time.perf_counter()
        report = server.call("find_memory_leaks", steps=[click(name) for name in buttons])
        rows.append([f"`{path}`", "yes" if expected in report else "NO", f"{time.perf_counter() - began:.1f}"])
    table(rows)


def burn(seed: int) -> None:
    chance = random.Random(seed)
    while True:
        end = time.time() + chance.uniform(1, 8)
        while time.time() < end:
            pass
        time.sleep(chance.uniform(0, 4))


def verdicts(server: Client, orders: str, folder: Path) -> None:
    def baseline() -> str:
        server.call("navigate_page", url=f"{orders}/orders")
        summary = server.attempt("performance_start_trace", 600, reload=False, runs=RUNS, steps=[click("Export")]).text
        return re.search(r"was saved to (\S+)\.\n", summary)[1]

    def judged(base: str, new: str, verdict: str) -> list[bool]:
        """Whether any line has the verdict, whether that of script work has, and whether another has."""
        comparison = server.call("performance_analyze_trace", baseFilePath=base, filePath=new)
        print(comparison, file=sys.stderr)
        lines = [line.startswith("Script work") for line in comparison.splitlines() if re.search(rf"[,:] ({verdict})\b", line)]
        return [bool(lines), True in lines, False in lines]

    bundle = next(folder.glob("dist/assets/index-*.js"))
    code = bundle.read_text()
    # Export then sorts 48,000 orders in place of 40,000.
    slower = code.replace("(4e4)", "(48e3)")
    assert slower != code
    burners = [multiprocessing.Process(target=burn, args=(seed,), daemon=True) for seed in range(os.cpu_count() // 2)]
    for burner in burners:
        burner.start()
    last, unchanged, planted = baseline(), [], []
    for number in range(COMPARISONS):
        new = baseline()
        unchanged.append(judged(last, new, "better|worse|fixed|new"))
        last = new
        if number < PLANTED_COMPARISONS:
            bundle.write_text(slower)
            planted.append(judged(last, baseline(), "worse"))
            bundle.write_text(code)
    for burner in burners:
        burner.terminate()
    table([
        [f"Baselines of {RUNS} runs, on a busy machine", "With a verdict", "On script work", "On a time"],
        ["The same page", *(f"{sum(column)} of {COMPARISONS}" for column in zip(*unchanged))],
        ["A fifth more work", *(f"{sum(column)} of {PLANTED_COMPARISONS}" for column in zip(*planted))],
    ])


def main(binary: str, *chosen: str) -> None:
    parts = {part.__name__: part for part in (causes, leaks, verdicts)}
    with served("orders", is_built=True) as (orders, folder):
        for name in chosen or parts:
            with closing(Client([*client.tabscope(binary), "--memoryDebugging"])) as server:
                parts[name](server, orders, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
