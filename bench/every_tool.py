"""Every tool through MCP on stdio, the command line and HTTP, on a small and a large page. Prints a Markdown table.

usage: every_tool.py BINARY [TOOL...]

Fails if a call does, or if a listed tool has no case in `tool_cases.py` and no reason to be left out.
"""

from __future__ import annotations

import http.client
import itertools
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any, Protocol

import client
import pages
from client import HELLO, Client, Reply
from compare import table
from tool_cases import LEFT_OUT, Call, Found, Scene, opening, scenes

CATEGORIES = ("Guide", "Extensions", "Pwa", "ExperimentalWebmcp", "ExperimentalThirdParty", "Webauthn", "NetworkMocks")
FLAGS = [*(f"--category{name}" for name in CATEGORIES), "--memoryDebugging", "--experimentalVision", "--viewport=1280x720"]
ROUNDS, SECONDS_A_CALL = 3, 240


class Transport(Protocol):
    def attempt(self, tool: str, within: float, /, **arguments: Any) -> Reply: ...

    def close(self) -> None: ...


class CommandLine:
    """Each figure holds the start of a process."""

    def __init__(self, command: list[str]):
        self.binary, self.folder = command[0], tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.environment = os.environ | {"TABSCOPE_RUNTIME_DIR": f"{self.folder.name}/run", "TMPDIR": self.folder.name}
        if (reply := self.run(60, "start", *command[1:])).failed:
            raise RuntimeError(reply.text)

    def run(self, within: float, *words: str) -> Reply:
        done = subprocess.run([self.binary, *words], cwd=self.folder.name, env=self.environment, capture_output=True, text=True, timeout=within)
        return Reply(done.stdout + done.stderr, done.returncode != 0)

    def attempt(self, tool: str, within: float, /, **arguments: Any) -> Reply:
        return self.run(within, tool, *(f"--{name}={it if isinstance(it, str) else json.dumps(it)}" for name, it in arguments.items()))

    def close(self) -> None:
        self.run(60, "stop")
        self.folder.cleanup()


class Http:
    """One session on one connection that is kept alive, as clients have it."""

    def __init__(self, command: list[str]):
        token, self.folder = secrets.token_hex(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        environment = os.environ | {"TABSCOPE_TOKEN": token, "TMPDIR": self.folder.name}
        serve = [command[0], "serve", "--http=0", *command[1:]]
        self.process = subprocess.Popen(serve, cwd=self.folder.name, env=environment, stderr=subprocess.PIPE, text=True)
        address = next(found[1] for line in self.process.stderr if (found := re.search(r"http://(\S+)/mcp", line)))
        # A full pipe would hold the server up.
        threading.Thread(target=self.process.stderr.read, daemon=True).start()
        self.connection, self.ids = http.client.HTTPConnection(address), itertools.count(1)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self.post(60, id=0, method="initialize", params=HELLO)
        self.headers["MCP-Protocol-Version"] = HELLO["protocolVersion"]
        self.post(60, method="notifications/initialized")

    def post(self, within: float, **message: Any) -> dict[str, Any]:
        """Gives the result, which comes as JSON or as the last event of a stream."""
        self.connection.request("POST", "/mcp", json.dumps({"jsonrpc": "2.0"} | message).encode(), self.headers)
        self.connection.sock.settimeout(within)
        response = self.connection.getresponse()
        body = response.read().decode()
        if response.status >= 300:
            raise RuntimeError(f"{response.status}: {body}")
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        return json.loads(body.rpartition("\ndata:")[2].removeprefix("data:").lstrip().partition("\n")[0])["result"] if body else {}

    def attempt(self, tool: str, within: float, /, **arguments: Any) -> Reply:
        return Reply.of(self.post(within, id=next(self.ids), method="tools/call", params={"name": tool, "arguments": arguments}))

    def close(self) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()


TRANSPORTS = {"MCP": Client, "command": CommandLine, "HTTP": Http}


class Column:
    """The figures of one transport on one page, in milliseconds by case."""

    def __init__(self, name: str):
        self.name = name
        self.times: dict[str, list[float]] = defaultdict(list)
        self.failed: set[str] = set()

    def play(self, transport: Transport, scene: Scene) -> None:
        """A failure ends the scene, since its later calls need the earlier ones."""
        found: dict[str, int | str] = {}
        for call in (*scene.before, *[*scene.quick] * ROUNDS, *scene.after):
            arguments = {name: found[it.name] if isinstance(it, Found) else it for name, it in call.arguments.items()}
            began = time.perf_counter()
            reply = transport.attempt(call.tool, SECONDS_A_CALL, **arguments)
            ms = (time.perf_counter() - began) * 1000
            if reply.failed or not (match := re.search(call.expected, reply.text)):
                fault = "failed" if reply.failed else f"lacks {call.expected!r}"
                print(f"{self.name}: {label(call)} {fault}: {reply.text[:600]}", file=sys.stderr)
                self.failed.add(label(call))
                return
            found |= {name: int(text) if text.isdigit() else text for name, text in match.groupdict().items()}
            if call.variant is not None:
                self.times[label(call)].append(ms)

    def cell(self, row: str) -> str:
        if row in self.failed or row not in self.times:
            return "failed" if row in self.failed else "–"
        ms = median(self.times[row])
        return f"{ms:,.1f}" if ms < 10 else f"{ms:,.0f}"


def label(call: Call) -> str:
    return f"`{call.tool}`, {call.variant}" if call.variant else f"`{call.tool}`"


def measure(command: list[str], way: str, size: str, origin: str, wanted: set[str]) -> Column:
    """In a browser of its own, so that no column pays for what another left behind."""
    column, rows = Column(f"{way}, {size}"), pages.STOCK_SIZES[size]
    with tempfile.TemporaryDirectory() as folder, closing(TRANSPORTS[way]([*command, f"--filesystemRoot={folder}"])) as transport:
        column.play(transport, Scene(opening(f"{origin}/stock/{rows}")))
        for scene in scenes(origin, rows, Path(folder)):
            if scene.tools() & wanted and not (way == "HTTP" and scene.not_over_http):
                column.play(transport, scene)
    return column


def listed_tools(command: list[str]) -> set[str]:
    with closing(Client(command)) as server:
        return {tool["name"] for tool in server.request("tools/list", {})[1].result(60)["result"]["tools"]}


def report(columns: list[Column], wanted: set[str]) -> None:
    def worst(row: str) -> tuple[float, str]:
        return max(float("inf") if row in it.failed else median(it.times.get(row, [0])) for it in columns), row

    rows = {row for it in columns for row in (*it.times, *it.failed) if row in it.failed or row.split("`")[1] in wanted}
    body = ([row, *(it.cell(row) for it in columns)] for row in sorted(rows, key=worst, reverse=True))
    table([["ms", *(it.name for it in columns)], *body])


def main(binary: str, *only: str) -> int | str:
    origin, command = pages.serve(), [*client.tabscope(binary), *FLAGS]
    with tempfile.TemporaryDirectory() as folder:
        planned = scenes(origin, 0, Path(folder))
    listed = listed_tools(command)
    if missing := listed - LEFT_OUT.keys() - {tool for scene in planned for tool in scene.tools()}:
        return f"Give these a case in tool_cases.py, or a reason in its LEFT_OUT: {', '.join(sorted(missing))}"
    if unknown := set(only) - listed:
        return f"No such tool: {', '.join(sorted(unknown))}"
    wanted = set(only) or listed
    if "lighthouse_audit" in wanted:
        # Or else the first audit would be timed with the download.
        subprocess.run([command[0], "install", "lighthouse"], check=True, stdout=subprocess.DEVNULL)

    columns = [measure(command, way, size, origin, wanted) for size in pages.STOCK_SIZES for way in TRANSPORTS]
    report(columns, wanted)
    print("The small page has {small:,} rows, and the large one {large:,}.".format(**pages.STOCK_SIZES))
    reasons = LEFT_OUT | {tool: scene.not_over_http for scene in planned if scene.not_over_http for tool in scene.tools()}
    for reason in sorted({reasons[tool] for tool in wanted & reasons.keys()}):
        print(f"- {reason}: {', '.join(f'`{tool}`' for tool in sorted(wanted) if reasons.get(tool) == reason)}")
    return any(column.failed for column in columns)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
