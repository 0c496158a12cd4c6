"""Reading pages of a real size, beside the peers. Prints a Markdown table.

usage: large.py BINARY [TOOL...]
"""

from __future__ import annotations

import itertools
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import client
import drivers
import pages
from client import timed
from compare import table

Figures = Iterator[tuple[str, float]]


def checked(text: str, expected: str) -> str:
    if expected not in text:
        raise RuntimeError(f"{expected!r} is not in {text[:300]!r}")
    return text


def rows(driver: Any, origin: str, count: int) -> Figures:
    """To "read" after a click is to learn what it changed."""
    runs, label, last = 1 if count > 2000 else 5, f"{count:,} rows", f"Ship {count - 1}"

    def load() -> str:
        driver.navigate(f"{origin}/rows/{count}")
        return driver.whole_snapshot()

    yield f"{label}: load and snapshot", timed(runs, load, last)
    driver.aim("Ship 7")
    parcels = (f"Parcel {n} left" for n in itertools.count(1))
    yield f"{label}: click and read", timed(runs, lambda: checked(driver.click_and_read(), next(parcels)))
    if count < 2000:
        return
    yield f"{label}: find, click and read", timed(runs, lambda: checked(driver.find_click_and_read("Ship 7"), next(parcels)))
    yield f"{label}: wait for text", timed(runs, lambda: driver.wait(f"Details {count - 1}"))

    def after_change() -> float:
        driver.click()
        return timed(1, driver.whole_snapshot, next(parcels))

    driver.aim("Ship 7")
    yield f"{label}: snapshot after a change", sorted(after_change() for _ in range(runs))[runs // 2]


def swagger(driver: Any, origin: str) -> Figures:
    driver.navigate(f"{origin}/swagger/large")
    driver.wait("Change thing 44")
    yield "Swagger UI: first snapshot", timed(1, driver.whole_snapshot, "Change thing 44")
    yield "Swagger UI: next snapshot", timed(5, driver.whole_snapshot, "Change thing 44")
    yield "Swagger UI: wait for text", timed(5, lambda: driver.wait("Change thing 44"))

    def open_operation(n: int) -> float:
        driver.aim(f"GET [^\\n]*Read thing {n}")
        return timed(1, driver.click_and_read, "Try it out")

    yield "Swagger UI: click and read", sorted(open_operation(n) for n in range(5))[2]


def main(binary: str, *only: str) -> None:
    origin = pages.serve()
    starters = {
        "tabscope": lambda url: drivers.Tabscope(client.tabscope(binary), url),
        "chrome-devtools-mcp": lambda url: drivers.DevtoolsMcp(client.incumbent(), url),
        "@playwright/mcp": drivers.PlaywrightMcp,
        "agent-browser": drivers.AgentBrowser,
    }
    times: dict[str, dict[str, float]] = {}
    for name in only or starters:
        driver, times[name] = starters[name](f"{origin}/form"), {}
        try:
            for figures in (swagger(driver, origin), *(rows(driver, origin, count) for count in (10, 300, 2000, 20000))):
                try:
                    times[name].update(figures)
                except (RuntimeError, subprocess.SubprocessError) as error:
                    print(f"{name} failed: {str(error)[:300]}", file=sys.stderr)
        finally:
            driver.close()
    operations = max(times.values(), key=len)
    cell = lambda figures, operation: f"{figures[operation]:,.0f}" if operation in figures else "failed"
    table([["ms", *times], *([operation, *(cell(each, operation) for each in times.values())] for operation in operations)])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
