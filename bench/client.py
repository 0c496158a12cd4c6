"""An MCP client on stdio, and the commands that start each server on the same browser."""

from __future__ import annotations

import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

PACKAGES = Path(__file__).resolve().parent / "node_modules"
CHROME = os.environ.get("CHROME_PATH") or shutil.which("chromium") or shutil.which("google-chrome") or "chromium"
CHROME_ARGS = [
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
FLAGS = ["--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux", f"--executablePath={CHROME}"]
FLAGS += [f"--chromeArg={argument}" for argument in CHROME_ARGS]
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def tabscope(binary: str) -> list[str]:
    return [str(Path(binary).resolve()), *FLAGS]


def incumbent() -> list[str]:
    return ["node", str(PACKAGES / ".bin/chrome-devtools-mcp"), *FLAGS]


def count_tokens(text: str) -> int:
    """In o200k_base."""
    script = "console.log(require('gpt-tokenizer').encode(require('fs').readFileSync(0, 'utf8')).length)"
    return int(subprocess.check_output(["node", "-e", script], input=text.encode(), cwd=PACKAGES.parent))


def timed(times: int, work: Callable[[], Any], expected: str = "") -> float:
    """The median in milliseconds. A result that lacks `expected` ends the run."""
    durations = []
    for _ in range(times):
        began = time.perf_counter()
        result = work()
        durations.append((time.perf_counter() - began) * 1000)
        if expected not in str(result):
            raise RuntimeError(f"expected {expected!r} in {str(result)[:500]}")
    return median(durations)


class Reply(NamedTuple):
    text: str
    failed: bool

    @classmethod
    def of(cls, result: dict[str, Any]) -> Reply:
        return cls("\n".join(part.get("text", "") for part in result["content"]), bool(result.get("isError")))


class Client:
    def __init__(self, command: list[str]):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        environment = os.environ | {"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1", "TMPDIR": self.folder.name}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=self.folder.name, env=environment, **pipes)
        self.transcript: list[str] = []
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[dict[str, Any]]] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()
        self.request("initialize", HELLO)[1].result(60)
        self._write({"method": "notifications/initialized"})

    def _write(self, message: dict[str, Any]) -> None:
        with self._writing:
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
            self.process.stdin.flush()

    def _read(self) -> None:
        for message in map(json.loads, self.process.stdout):
            if "method" not in message and (waiting := self._waiting.pop(message["id"], None)):
                waiting.set_result(message)

    def request(self, method: str, params: dict[str, Any]) -> tuple[int, Future[dict[str, Any]]]:
        number, answer = next(self._ids), Future()
        self._waiting[number] = answer
        self._write({"id": number, "method": method, "params": params})
        return number, answer

    def cancel(self, number: int) -> None:
        self._waiting.pop(number, None)
        self._write({"method": "notifications/cancelled", "params": {"requestId": number}})

    def attempt(self, tool: str, within: float = 120, /, **arguments: Any) -> Reply:
        return Reply.of(self.request("tools/call", {"name": tool, "arguments": arguments})[1].result(within)["result"])

    def call(self, tool: str, /, **arguments: Any) -> str:
        """The text of a call that must succeed, which also goes into the transcript."""
        reply = self.attempt(tool, **arguments)
        if reply.failed:
            raise RuntimeError(f"{tool}: {reply.text[:2000]}")
        self.transcript.append(reply.text)
        return reply.text

    def megabytes(self, field: str = "VmRSS") -> float:
        """The server's resident size, without its browser. `VmHWM` gives the peak."""
        return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def close(self) -> None:
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.folder.cleanup()
