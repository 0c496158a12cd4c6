"""check_layout and visual differences on tables of three sizes. Prints a Markdown table.

usage: checking.py BINARY
"""

from __future__ import annotations

import sys
from collections.abc import Iterator

import client
import pages
from client import Client, timed
from compare import table

WIDTHS = [390, 768, 1024]
TARGET_MS, TARGET_ROWS = 300, 300
FAULTS = "td:first-child {max-width: 30px; overflow: hidden; white-space: nowrap} #out {width: 1100px}"


def figures(server: Client, url: str) -> Iterator[tuple[str, float]]:
    def change(source: str) -> None:
        server.call("evaluate_script", function=f"() => {{ {source} }}")

    def compare(expected: str, full: bool) -> float:
        return timed(5, lambda: server.call("take_screenshot", fullPage=full, baseFilePath=f"{full}.png"), expected)

    def check(expected: str) -> float:
        return timed(5, lambda: server.call("check_layout", widths=WIDTHS), expected) / len(WIDTHS)

    server.call("navigate_page", url=url)
    yield "check_layout, a width, no fault", check("No layout faults")
    areas = {"viewport": False, "full page": True}
    for name, full in areas.items():
        yield f"Screenshot alone, {name}", timed(3, lambda: server.call("take_screenshot", fullPage=full, filePath=f"{full}.png"))
        yield f"Comparison, {name}, no difference", compare("No difference", full)
    change("out.textContent = 'Parcel 1 left'; out.style.marginBottom = '40px'")
    for name, full in areas.items():
        yield f"Comparison, {name}, a change and a shift", compare("only moved down", full)
    change(f"document.head.insertAdjacentHTML('beforeend', '<style>{FAULTS}</style>')")
    yield "check_layout, a width, a fault in each row", check("text clipped")


def main(binary: str) -> int:
    origin, server = pages.serve(), Client([*client.tabscope(binary), "--viewport=1280x720"])
    try:
        times = {count: dict(figures(server, f"{origin}/rows/{count}")) for count in (10, TARGET_ROWS, 2000)}
    finally:
        server.close()
    head = ["ms", *(f"{count:,} rows" for count in times)]
    table([head, *([job, *(f"{each[job]:,.0f}" for each in times.values())] for job in times[TARGET_ROWS])])
    missed = [job for job, ms in times[TARGET_ROWS].items() if ms >= TARGET_MS and "alone" not in job]
    print(f"Over {TARGET_MS} ms on {TARGET_ROWS} rows: {'; '.join(missed)}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
