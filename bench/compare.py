"""tabscope beside its peers and the bare protocol. Prints Markdown tables.

usage: compare.py BINARY [CHART.svg]
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import chart
import client
import drivers
import pages
import resources
import tasks
from client import timed

CLICKS = 9


def measure(start: Callable[[str], Any], origin: str) -> dict[str, float]:
    form, starts = f"{origin}/form", []
    for left in (2, 1, 0):
        began = time.perf_counter()
        driver = start(form)
        starts.append((time.perf_counter() - began) * 1000)
        if left:
            driver.close()
    try:
        figures = {"Spawn to first page": median(starts), "Navigate": timed(7, lambda: driver.navigate(form))}
        figures["Small snapshot"] = timed(15, driver.snapshot, "Count")
        driver.aim()
        figures["Click"] = timed(CLICKS, driver.click)
        figures["Evaluate"] = timed(9, driver.evaluate, f"clicks:{CLICKS}")
        driver.navigate(f"{origin}/table")
        return figures | {"Snapshot of 2,000 rows": timed(3, driver.whole_snapshot, "Ship 1999")}
    finally:
        driver.close()


def table(rows: list[list[str]]) -> None:
    rows.insert(1, ["---"] + ["--:"] * (len(rows[0]) - 1))
    print("\n".join(f"| {' | '.join(row)} |" for row in rows), end="\n\n", flush=True)


def main(binary: str, chart_path: str = "") -> None:
    origin, ours, theirs = pages.serve(), client.tabscope(binary), client.incumbent()
    rows = [["Task", "tabscope", "chrome-devtools-mcp"]]
    for name, needed, *ways in tasks.TASKS:
        counts = [tasks.count(command, way, origin, needed) for command, way in zip((ours, theirs), ways, strict=True)]
        rows.append([name, *(f"{calls} calls, {tokens:,} tokens" for calls, tokens in counts)])
    table(rows)

    starters = {
        "raw CDP": drivers.RawProtocol,
        "tabscope": lambda url: drivers.DevtoolsMcp(ours, url),
        "chrome-devtools-mcp": lambda url: drivers.DevtoolsMcp(theirs, url),
        "@playwright/mcp": drivers.PlaywrightMcp,
        "agent-browser": drivers.AgentBrowser,
    }
    times = {name: measure(start, origin) for name, start in starters.items()}
    cell = lambda ms: f"{ms:,.1f}" if ms < 10 else f"{ms:,.0f}"
    table([["ms", *times], *([operation, *(cell(each[operation]) for each in times.values())] for operation in times["tabscope"])])
    if chart_path:
        Path(chart_path).write_text(chart.draw(times))

    own, other = resources.measure(ours, origin), resources.measure(theirs, origin)
    table([["", "tabscope", "chrome-devtools-mcp"], *([name, own[name], other[name]] for name in own)])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
