"""Traces each planted bug of the apps in `apps/` to its line, beside chrome-devtools-mcp. Prints a Markdown table.

usage: causes.py BINARY

A bug counts as found if a reply names its file and line. Neither server may run a script. The call that opens the page
is not counted, but its reply is searched.
"""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import client
from client import Client, count_tokens
from compare import table
from tasks import step, uid

PORTS = {"shop": 5181, "notes": 5182, "todo": 5183}


class Bug(NamedTuple):
    app: str
    name: str
    place: str
    # A button's name, or a field's name and its text. Without any, the bug shows as the page opens.
    actions: tuple[str | tuple[str, str], ...] = ()
    path: str = "/"


BUGS = [
    Bug("shop", "Uncaught error", "store/index.ts:20", ("Add Gift card",)),
    Bug("shop", "Render error", "cart/index.tsx:7", ("Receipt",)),
    Bug("shop", "Stale closure", "Shortcut.tsx:8", ("More", "Save quantity")),
    Bug("shop", "Race", "Categories.tsx:10", ("books", "games")),
    Bug("shop", "Swallowed error", "cart/index.tsx:16", ("Apply coupon",)),
    Bug("shop", "Late write", "analytics.ts:8", ("Checkout",)),
    Bug("shop", "Debounced 500", "search/index.tsx:21", (("Search", "boom"),)),
    Bug("shop", "Missing key", "Products.tsx:11"),
    Bug("shop", "900 renders", "Notes.tsx:19", (("New note", "a"),), "/notes"),
    Bug("notes", "Uncaught error", "Like.tsx:8", ("Share",)),
    Bug("notes", "Hydration", "Greeting.tsx:3", path="/clock"),
    Bug("notes", "Server component", "db.ts:5", path="/notes/7"),
    Bug("notes", "Server action", "db.ts:9", (("Title", "long title"), "Create"), "/new"),
    Bug("todo", "Uncaught error", "TodoList.vue:29", ("Assign",)),
    Bug("todo", "Lost reactivity", "TodoList.vue:22", ("Bump",)),
    Bug("todo", "Render error", "TodoList.vue:11", ("Details",)),
    Bug("todo", "Wrong prop", "App.vue:4"),
]


@contextmanager
def served(app: str) -> Iterator[str]:
    """Runs the app's development server from a copy, and gives its origin."""
    folder = Path(tempfile.gettempdir(), "tabscope-bench", app)
    shutil.copytree(Path(__file__).with_name("apps") / app, folder, dirs_exist_ok=True)
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--silent"], cwd=folder, check=True)
    server = subprocess.Popen(["npm", "run", "dev"], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        yield f"http://localhost:{PORTS[app]}"
    finally:
        os.killpg(server.pid, signal.SIGTERM)


def await_page(url: str) -> None:
    for _ in range(300):
        try:
            return urllib.request.urlopen(url).close()
        except urllib.error.HTTPError:
            return None
        except OSError:
            time.sleep(0.2)
    raise RuntimeError(f"{url} did not come up")


def ours(server: Client, bug: Bug) -> None:
    as_step = lambda it: step("click", uid=f'button "{it}"') if isinstance(it, str) else step("fill", uid=f'textbox "{it[0]}"', value=it[1])
    if bug.actions:
        server.call("explain_steps", steps=[as_step(action) for action in bug.actions])
    elif not is_found(bug, server.transcript):
        server.call("list_console_messages", types=["error", "warn"])


def theirs(server: Client, bug: Bug) -> None:
    page = server.call("take_snapshot", pageId=2) if bug.actions else ""
    for action in bug.actions:
        if isinstance(action, str):
            server.call("click", pageId=2, uid=uid(page, f'button "{action}"'))
        else:
            server.call("fill", pageId=2, uid=uid(page, f'textbox "{action[0]}"'), value=action[1])
    time.sleep(1)
    listed = server.call("list_console_messages", pageId=2, types=["error", "warn"])
    for msgid in re.findall(r"msgid=(\d+)", listed)[::-1][:2]:
        if not is_found(bug, server.transcript):
            server.call("get_console_message", pageId=2, msgid=int(msgid))


def is_found(bug: Bug, replies: list[str]) -> bool:
    """The file's name is enough, without its folder."""
    return bool(re.search(rf"{re.escape(bug.place.rsplit('/')[-1])}\b", "\n".join(replies)))


def hunt(command: list[str], way, origin: str, bug: Bug) -> str:
    server = Client(command)
    try:
        server.call("new_page", url=origin + bug.path)
        # The page gets the time to start, as it would while a model thinks.
        time.sleep(2)
        way(server, bug)
    finally:
        server.close()
    calls = server.transcript[1:]
    cost = f"{len(calls)} call{'' if len(calls) == 1 else 's'}, {count_tokens(chr(10).join(calls)):,} tokens"
    return cost if is_found(bug, server.transcript) else f"not found: {cost}"


def main(binary: str) -> None:
    rows = [["Bug", "tabscope", "chrome-devtools-mcp"]]
    for app in PORTS:
        with served(app) as origin:
            for bug in (bug for bug in BUGS if bug.app == app):
                await_page(origin + bug.path)
                ways = [(client.tabscope(binary), ours), (client.incumbent(), theirs)]
                rows.append([f"`{app}`: {bug.name}", *(hunt(command, way, origin, bug) for command, way in ways)])
    table(rows)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
