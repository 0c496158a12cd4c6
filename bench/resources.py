"""Start-up, memory and analysis, for the two servers that take the same calls. Linux only."""

from __future__ import annotations

import json
import tempfile
import time
from contextlib import closing

from client import Client, count_tokens, timed

Figures = dict[str, str]


def idle(command: list[str], origin: str) -> Figures:
    began = time.perf_counter()
    with closing(Client(command)) as client:
        tools = client.request("tools/list", {})[1].result(60)["result"]["tools"]
        ready, memory = (time.perf_counter() - began) * 1000, client.megabytes()
    seen = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tools]
    return {
        "Spawn to `tools/list`": f"{ready:,.0f} ms",
        "Memory when idle": f"{memory:,.0f} MB",
        "The default tool list, per tool": f"{count_tokens(json.dumps(seen, separators=(',', ':'))) / len(seen):.0f} tokens",
    }


def work(command: list[str], origin: str) -> Figures:
    with closing(Client(command)) as client:
        for _ in range(4):
            client.call("new_page", url=f"{origin}/form")
        wait = {"function": "() => new Promise(done => setTimeout(done, 1000, 'waited'))"}
        begin = lambda page: client.request("tools/call", {"name": "evaluate_script", "arguments": wait | {"pageId": page}})[1]
        together = timed(1, lambda: all("waited" in str(each.result(60)) for each in list(map(begin, range(2, 6)))), "True")
        client.call("navigate_page", pageId=2, url=f"{origin}/table")
        timed(3, lambda: client.call("take_snapshot", pageId=2, filePath=f"{client.folder.name}/table.txt"))
        client.call("navigate_page", pageId=2, url=f"{origin}/logs")
        listing = timed(9, lambda: client.call("list_console_messages", pageId=2, pageSize=100), "entry 99")
        return {
            "Four pages, each running a 1 s script": f"{together:,.0f} ms",
            "List 100 of 1,000 console messages": f"{listing:.1f} ms",
            "Memory after those and three large snapshots": f"{client.megabytes():,.0f} MB",
        }


def heap(command: list[str], origin: str) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        command, path = [*command, "--memoryDebugging", f"--filesystemRoot={folder}"], f"{folder}/rows.heapsnapshot"
        with closing(Client(command)) as client:
            client.call("new_page", url=f"{origin}/heap")
            client.call("take_heapsnapshot", pageId=2, filePath=path)
        with closing(Client(command)) as client:
            client.call("list_pages")
            took = timed(1, lambda: client.call("get_heapsnapshot_details", filePath=path, pageSize=10), "Row")
            return {"Load and summarise a heap snapshot of 300,000 rows": cost(took, client)}


def trace(command: list[str], origin: str) -> Figures:
    with closing(Client(command)) as client:
        client.call("new_page", url=f"{origin}/busy")
        client.call("performance_start_trace", pageId=2, reload=True, autoStop=False)
        client.call("evaluate_script", pageId=2, function="() => work()")
        took = timed(1, lambda: client.call("performance_stop_trace", pageId=2), "LCP")
        return {"Stop and summarise a trace of 15,000 forced layouts": cost(took, client)}


def cost(milliseconds: float, client: Client) -> str:
    return f"{milliseconds / 1000:.1f} s, {client.megabytes('VmHWM'):,.0f} MB at the peak"


def measure(command: list[str], origin: str) -> Figures:
    return {name: figure for part in (idle, work, heap, trace) for name, figure in part(command, origin).items()}
