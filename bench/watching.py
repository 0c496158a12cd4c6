"""What being watched costs a page, as the page itself measures it, beside a bare browser. Prints a Markdown table.

usage: watching.py BINARY

Exits 1 if a figure is further from the bare browser's than its limit.
"""

from __future__ import annotations

import base64
import re
import sys
import time
from statistics import median

import client
import drivers
import pages
from compare import table

ROUNDS = 9
# run(n) counts to n, and mixes each number into a sum.
WASM = bytes.fromhex(
    "0061736d01000000" "01060160017f017f" "03020100" "0707010372756e0000"
    "0a21011f01027f" "0340" "2002411f6c2001732102" "200141016a2201200049" "0d000b" "2002" "0b"
)
PAGE = """<button style="position: fixed; inset: 0 auto auto 0; width: 60px; height: 40px">Count</button><script>
const {run} = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(atob('%s'), it => it.charCodeAt(0)))).exports;
const JOBS = {
  wasm() { for (let n = 0; n < 60; n++) run(1e6) },
  async awaits() { for (let n = 0; n < 3e5; n++) await n },
  timers() { for (let n = 0; n < 1e4; n++) clearTimeout(setTimeout(JOBS.wasm, 1e3)) },
  sweep() { for (let id = 1; id <= 1e4; id++) clearTimeout(id) },
};
async function measure(job) { const began = performance.now(); await JOBS[job](); took = performance.now() - began }
let took, next;
document.querySelector('button').onclick = () => next.isInClick ? measure(next.job) : setTimeout(measure, 1200, next.job);
</script>"""
# A row's name, its job, whether that runs in the click's handler or after the call, and the limit of its ratio.
ROWS = [
    ("WebAssembly, after a click", "wasm", False, 1.2),
    ("300,000 awaits, after a click", "awaits", False, 1.5),
    ("10,000 timers set and cleared, after a click", "timers", False, 1.5),
    ("10,000 timers cleared, in a click", "sweep", True, 3),
]


def main(binary: str) -> bool:
    pages.PAGES["/watching"] = PAGE % base64.b64encode(WASM).decode()
    url = f"{pages.serve()}/watching"
    bare, ours = drivers.RawProtocol(url), drivers.Tabscope(client.tabscope(binary), url)
    ours.aim()

    def once(driver: drivers.RawProtocol | drivers.Tabscope, job: str, is_in_click: bool) -> float:
        driver.evaluate(f"(took = null, next = {{job: '{job}', isInClick: {str(is_in_click).lower()}}}, '')")
        driver.click()
        time.sleep(0 if is_in_click else 2)
        return float(re.search(r"took ([\d.]+)", driver.evaluate("`took ${took}`"))[1])

    rows, has_missed = [["ms", "bare browser", "tabscope", "ratio", "limit"]], False
    try:
        for name, job, is_in_click, limit in ROWS:
            rounds = [[once(driver, job, is_in_click) for driver in (bare, ours)] for _ in range(ROUNDS)]
            floor, watched = map(median, zip(*rounds))
            rows.append([name, f"{floor:.1f}", f"{watched:.1f}", f"{watched / floor:.2f}", f"{limit}"])
            has_missed |= watched > floor * limit
    finally:
        bare.close()
        ours.close()
    table(rows)
    return has_missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
