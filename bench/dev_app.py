"""Any app that is being served on this machine, beside the peers. Prints a Markdown table.

usage: dev_app.py BINARY URL TEXT [ROLE:NAME=TEXT...]

TEXT is in the snapshot once the app can be used. The elements are clicked in turn, round after round, and each click
must lead to its TEXT. NAME is a regular expression. The tools take turns too, as a machine's speed drifts.
"""

from __future__ import annotations

import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import Any

import client
import drivers
from compare import table

ROUNDS = 5
# Lets the app and the other tools' browsers come to rest.
PAUSE = 1.5
LARGEST_PAINT = """new Promise(done => new PerformanceObserver(list => done(`at ${list.getEntries().at(-1).startTime}`))
    .observe({type: 'largest-contentful-paint', buffered: true}))"""


def until_read(driver: Any, first: Callable[[], str | None], text: str) -> float:
    """The milliseconds until `first`, or one of the snapshots after it, gives `text`."""
    time.sleep(PAUSE)
    began = time.perf_counter()
    read = first() or driver.snapshot()
    while text not in read:
        if time.perf_counter() > began + 120:
            raise RuntimeError(f"{text!r} is not in {read[:2000]!r}")
        time.sleep(0.05)
        read = driver.snapshot()
    return (time.perf_counter() - began) * 1000


def main(binary: str, url: str, text: str, *clicks: str) -> None:
    tools = {
        "tabscope": drivers.Tabscope(client.tabscope(binary), url),
        "chrome-devtools-mcp": drivers.DevtoolsMcp(client.incumbent(), url),
        "@playwright/mcp": drivers.PlaywrightMcp(url),
        "agent-browser": drivers.AgentBrowser(url),
    }
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    try:
        for _ in range(ROUNDS):
            for name, driver in tools.items():
                driver.navigate("about:blank")
                times["Load and first snapshot"][name].append(until_read(driver, lambda: driver.navigate(url), text))
                time.sleep(PAUSE)
                times["Of that, until the page's largest paint"][name].append(float(re.search(r"at ([\d.]+)", driver.evaluate(LARGEST_PAINT))[1]))
        for _ in range(ROUNDS):
            for name, driver in tools.items():
                for role, label, expected in (re.fullmatch(r"(\w+):(.*)=(.*)", click).groups() for click in clicks):
                    driver.aim(label, role)
                    times[f"Click and read: {label}"][name].append(until_read(driver, driver.click_and_read, expected))
    finally:
        for driver in tools.values():
            driver.close()
    table([["ms", *tools], *([row, *(f"{median(each[name]):,.0f}" for name in tools)] for row, each in times.items())])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
