"""Mixed calls over 8 pages, with seeded cancellations, dialogs, renderer kills and browser kills. Linux only.

Fails if a call is not answered within its deadline, if calls fail that no injected fault explains, or if memory, file
descriptors or processes grow.

usage: soak.py BINARY [CALLS] [SEED]
"""

from __future__ import annotations

import contextlib
import os
import random
import re
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pages
from client import Client, tabscope

PAGES, CALLS_A_ROUND, DEADLINE = 8, 25, 60
COUNT, ASK, NAME = 'button "Count"', 'button "Ask"', 'textbox "Name"'
ORDINARY = [
    ("click", {"uid": COUNT}),
    ("fill", {"uid": NAME, "value": "Ada"}),
    ("press_key", {"key": "Tab"}),
    ("take_snapshot", {}),
    ("take_snapshot", {"diff": True}),
    ("evaluate_script", {"function": "() => ({n, title: document.title})"}),
    ("evaluate_script", {"function": "() => document.querySelector('input')"}),
    ("wait_for", {"text": ["Count"]}),
    ("list_console_messages", {}),
    ("list_network_requests", {}),
    ("get_css_styles", {"uid": COUNT}),
]
RARE = [("navigate_page", {"type": "reload"}), ("take_screenshot", {})]
CANCELLED = [
    ("evaluate_script", {"function": "() => new Promise(() => {})"}),
    ("wait_for", {"text": ["never"], "timeout": 50_000}),
    ("click", {"uid": COUNT}),
]


def descendants(root: int) -> dict[int, str]:
    """Command lines of the processes that `root` started, directly or not."""
    parents, commands = {}, {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            commands[int(folder.name)] = (folder / "cmdline").read_text(errors="replace")
            parents[int(folder.name)] = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
    family = [root]
    for pid in family:
        family += [child for child, parent in parents.items() if parent == pid]
    return {pid: commands[pid] for pid in family[1:]}


def resources(client: Client) -> tuple[float, int, int]:
    """Resident megabytes, file descriptors, and processes below."""
    pid = client.process.pid
    return client.megabytes(), len(os.listdir(f"/proc/{pid}/fd")), len(descendants(pid))


def work(client: Client, page: int, dice: random.Random) -> list[tuple[str, float, str]]:
    """One page's calls for a round: the kind, the seconds and the error of each."""
    done = []

    def call(tool: str, arguments: dict[str, object], kind: str = "ordinary") -> None:
        began = time.monotonic()
        reply = client.attempt(tool, DEADLINE, pageId=page, **arguments)
        done.append((kind, time.monotonic() - began, f"{tool}: {reply.text}" if reply.failed else ""))

    while len(done) < CALLS_A_ROUND:
        roll = dice.random()
        if roll < 0.03:
            tool, arguments = dice.choice(CANCELLED)
            number, _ = client.request("tools/call", {"name": tool, "arguments": arguments | {"pageId": page}})
            time.sleep(dice.random() / 20)
            client.cancel(number)
            done.append(("cancelled", 0, ""))
        elif roll < 0.05:
            call("click", {"uid": ASK}, "dialog")
            call("handle_dialog", {"action": dice.choice(["accept", "dismiss"])})
        else:
            call(*dice.choice(RARE if roll < 0.07 else ORDINARY))
    return done


def restore(client: Client, url: str) -> list[int]:
    """Brings back 8 working pages, as a model would after a crash."""
    while (listing := client.attempt("list_pages", DEADLINE)).failed:
        pass
    ids = [int(number) for number in re.findall(rf"^(\d+): .*{re.escape(url)}", listing.text, re.M)]
    for page in ids:
        if client.attempt("take_snapshot", DEADLINE, pageId=page).failed:
            client.call("navigate_page", pageId=page, type="reload")
    while len(ids) < PAGES:
        ids.append(int(re.search(r"^(\d+): .*\[selected\]", client.call("new_page", url=url), re.M)[1]))
    return ids


def main(binary: str, calls: int = 10_000, seed: int = 1) -> int:
    client, url, dice = Client(tabscope(binary)), f"{pages.serve()}/soak", random.Random(seed)
    tally, slowest, unexplained, samples = Counter(), 0.0, [], []
    ids, began = restore(client, url), time.monotonic()
    with ThreadPoolExecutor(PAGES) as pool:
        for round_number in range(1, -(-calls // (PAGES * CALLS_A_ROUND)) + 1):
            workers = [pool.submit(work, client, page, random.Random(dice.random())) for page in ids]
            fault = "browser kill" if round_number % 16 == 0 else "renderer kill" if round_number % 5 == 0 else ""
            if fault:
                time.sleep(dice.random())
                mark = "--type=renderer" if fault == "renderer kill" else "--remote-debugging-pipe"
                victims = [pid for pid, command in descendants(client.process.pid).items() if mark in command]
                # The browser is the oldest of the processes that have its flag.
                os.kill(dice.choice(victims) if fault == "renderer kill" else victims[0], signal.SIGKILL)
                tally[fault] += 1
            for kind, seconds, error in (each for worker in workers for each in worker.result()):
                tally.update(["calls", kind, *(["errors"] if error else [])])
                slowest = max(slowest, seconds)
                unexplained += [error] if error and not fault else []
            if fault:
                ids = restore(client, url)
            else:
                samples.append(resources(client))
    client.close()

    quarter = max(1, len(samples) // 4)
    early, late = (list(map(max, zip(*part, strict=True))) for part in (samples[quarter : 2 * quarter], samples[-quarter:]))
    print(", ".join(f"{count:,} {name}" for name, count in tally.items()), f"in {time.monotonic() - began:.0f} s")
    print(f"slowest call {slowest:.1f} s; {len(unexplained)} errors outside a round with a kill", *unexplained[:5], sep="\n")
    for name, before, after in zip(("resident MB", "file descriptors", "processes"), early, late, strict=True):
        print(f"{name}: at most {before:.0f} in the second quarter, {after:.0f} in the last")
    return int(bool(unexplained) or any(after > before * 1.25 + 2 for before, after in zip(early, late, strict=True)))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])) if len(sys.argv) > 1 else __doc__)
