"""What recording costs, as the ratio to the same page without it. Prints a Markdown table.

usage: recording.py BINARY [URL UID]

With a URL, it times that app's load until the element UID is there, and a click on it.
"""

from __future__ import annotations

import sys
import time
from contextlib import closing
from statistics import median

import client
import pages
from client import Client, timed
from compare import table

ROUNDS = 7
PAGE = """<!doctype html><button>Rows</button><button>Sort</button><button>Loop</button><output></output><ul></ul><script>
const rows = Array.from({length: 200000}, (_, id) => ({id, name: `Row ${id * 7919 % 10007}`, cents: id % 9973}));
const euros = cents => (cents / 100).toFixed(2);
const withTax = row => Math.round(row.cents * (row.id % 3 ? 1.19 : 1.07));
const label = row => `${row.name}: ${euros(withTax(row))}`;
function item(row) { const line = document.createElement('li'); line.textContent = label(row); return line }
let turn = 0;
const JOBS = {
  Rows() { document.querySelector('ul').replaceChildren(...rows.slice(turn * 500, turn * 500 + 500).map(row => item(row))) },
  Sort: () => rows.filter(row => row.name.includes('1')).map(row => ({...row, due: withTax(row)})).sort((a, b) => a.due - b.due).length,
  Loop() { let sum = 0; for (let n = 0; n < 2e7; n++) sum += (n & 7) * 2; return sum },
};
onclick = event => { document.querySelector('output').value = `${++turn} ${JOBS[event.target.textContent]?.()}` };
</script>"""
JOBS = [("A click that draws 500 rows, in 2,500 calls", "Rows"), ("A click that filters and sorts 200,000 rows", "Sort"), ("A click with 20 million turns of arithmetic", "Loop")]
QUESTIONS = [{}, {"function": "withTax"}, {"value": "Row"}, {"uid": "css=output"}]


def after_rest(server: Client, tool: str, **arguments: object) -> float:
    """A model thinks between its calls."""
    time.sleep(0.4)
    return timed(1, lambda: server.call(tool, **arguments))


def measure(binary: str, url: str, ready: str, clicks: list[tuple[str, str]], records: bool) -> dict[str, float]:
    with closing(Client(client.tabscope(binary))) as server:
        server.call("list_pages")
        load = lambda **how: after_rest(server, "navigate_page", timeout=120_000, **how) + timed(1, lambda: server.call("wait_for", uid=ready))
        figures = {"First load": load(url=url, recordCalls=records), "Reload": median(load(type="reload") for _ in range(3))}
        for name, uid in clicks:
            figures[name] = median(after_rest(server, "click", uid=uid) for _ in range(ROUNDS))
        if records:
            figures["The slowest of four questions"] = max(after_rest(server, "inspect_calls", **question) for question in QUESTIONS[: 3 if len(clicks) == 1 else 4])
        return figures


def main(binary: str, url: str = "", uid: str = "") -> None:
    clicks = [("A click", uid)] if url else [(name, f'button "{button}"') for name, button in JOBS]
    if not url:
        pages.PAGES["/recording"] = PAGE
        url, uid = f"{pages.serve()}/recording", "css=button"
    # The first visit warms the server up.
    plain, recorded = [measure(binary, url, uid, clicks, records) for records in (False, False, True)][1:]
    rows = [["ms", "not recorded", "recorded", "ratio"]]
    for name, taken in recorded.items():
        before = plain.get(name)
        rows.append([name, f"{before:.0f}" if before else "", f"{taken:.0f}", f"{taken / before:.2f}" if before else ""])
    table(rows)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 4) else __doc__)
