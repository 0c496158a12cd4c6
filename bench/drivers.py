"""The same few operations through each tool, and through the bare protocol as the floor."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from client import CHROME, CHROME_ARGS, PACKAGES, Client

CLICKS = "'clicks:' + clicks"


class DevtoolsMcp:
    """tabscope and chrome-devtools-mcp, which take the same calls."""

    def __init__(self, command: list[str], url: str):
        self.client = Client(command)
        self.client.call("new_page", url=url)

    def navigate(self, url: str) -> None:
        self.client.call("navigate_page", pageId=2, url=url)

    def snapshot(self) -> str:
        return self.client.call("take_snapshot", pageId=2)

    def whole_snapshot(self) -> str:
        path = Path(self.client.folder.name, "snapshot.txt")
        self.client.call("take_snapshot", pageId=2, filePath=str(path))
        return path.read_text()

    def aim(self, name: str = "Count", role: str = "button") -> None:
        self.button = re.search(rf'uid=(\S+) {role} "{name}"', self.whole_snapshot())[1]

    def click(self) -> None:
        self.client.call("click", pageId=2, uid=self.button)

    def click_and_read(self) -> str:
        return self.client.call("click", pageId=2, uid=self.button, includeSnapshot=True)

    def find_click_and_read(self, name: str) -> str:
        self.aim(name)
        return self.click_and_read()

    def wait(self, text: str) -> None:
        self.client.call("wait_for", pageId=2, text=[text], timeout=100_000)

    def evaluate(self, expression: str = CLICKS) -> str:
        return self.client.call("evaluate_script", pageId=2, function=f"() => {expression}")

    def close(self) -> None:
        self.client.close()


class Tabscope(DevtoolsMcp):
    """A click tells what it changed, and takes a role and name."""

    def click_and_read(self) -> str:
        return self.client.call("click", pageId=2, uid=self.button)

    def find_click_and_read(self, name: str) -> str:
        return self.client.call("click", pageId=2, uid=f'button "{name}"')


class PlaywrightMcp:
    def __init__(self, url: str):
        with tempfile.NamedTemporaryFile("w", suffix=".json") as config:
            json.dump({"browser": {"launchOptions": {"args": CHROME_ARGS, "executablePath": CHROME}}}, config)
            config.flush()
            flags = ["--headless", "--isolated", "--no-sandbox", f"--config={config.name}"]
            self.client = Client(["node", str(PACKAGES / "@playwright/mcp/cli.js"), *flags])
        self.navigate(url)

    def navigate(self, url: str) -> None:
        self.client.call("browser_navigate", url=url)

    def snapshot(self) -> str:
        return self.client.call("browser_snapshot")

    whole_snapshot = snapshot

    def aim(self, name: str = "Count", role: str = "button") -> None:
        self.button = re.search(rf'{role} "{name}".*?ref=(\w+)', self.snapshot())[1]

    def click(self) -> str:
        return self.client.call("browser_click", element="Button", target=self.button)

    def click_and_read(self) -> str:
        """The reply names a file with the snapshot that follows the click."""
        reply = self.click()
        link = re.search(r"\[Snapshot\]\((.*?)\)", reply)
        return Path(self.client.folder.name, link[1]).read_text() if link else reply

    def find_click_and_read(self, name: str) -> str:
        self.button = f'role=button[name="{name}"]'
        return self.click_and_read()

    def wait(self, text: str) -> None:
        self.client.call("browser_wait_for", text=text)

    def evaluate(self, expression: str = CLICKS) -> str:
        return self.client.call("browser_evaluate", function=f"() => {expression}")

    def close(self) -> None:
        self.client.close()


class AgentBrowser:
    """A command line, so each figure holds the start of a process."""

    def __init__(self, url: str):
        machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
        self.binary = PACKAGES / f"agent-browser/bin/agent-browser-{platform.system().lower()}-{machine}"
        self.binary.chmod(0o755)
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # It splits its arguments at commas, so they go in a wrapper.
        wrapper = Path(self.folder.name, "chrome")
        wrapper.write_text(f"#!/bin/sh\nexec {subprocess.list2cmdline([CHROME, *CHROME_ARGS])} \"$@\"\n")
        wrapper.chmod(0o755)
        self.environment = os.environ | {"AGENT_BROWSER_EXECUTABLE_PATH": str(wrapper), "HOME": self.folder.name}
        self.navigate(url)

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([self.binary, *arguments], env=self.environment, text=True, timeout=120)

    def navigate(self, url: str) -> None:
        self.run("open", url)

    def snapshot(self) -> str:
        return self.run("snapshot")

    whole_snapshot = snapshot

    def aim(self, name: str = "Count", role: str = "button") -> None:
        self.button = re.search(rf'{role} "{name}".*?ref=(\w+)', self.snapshot())[1]

    def click(self) -> None:
        self.run("click", f"@{self.button}")

    def click_and_read(self) -> str:
        self.click()
        return self.snapshot()

    def find_click_and_read(self, name: str) -> str:
        self.run("find", "role", "button", "click", "--name", name, "--exact")
        return self.snapshot()

    def wait(self, text: str) -> None:
        self.run("wait", "--text", text)

    def evaluate(self, expression: str = CLICKS) -> str:
        return self.run("eval", expression)

    def close(self) -> None:
        self.run("close")
        self.folder.cleanup()


class RawProtocol:
    """No checks, no waiting for effects, no rendering."""

    def __init__(self, url: str):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = ["--headless=new", "--no-first-run", "--remote-debugging-pipe", f"--user-data-dir={self.folder.name}"]
        flags.append("--disable-features=WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton")
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROME, *flags, *CHROME_ARGS, "about:blank"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.buffer, self.number, self.session = bytearray(), 0, {}
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.send("Target.attachToTarget", targetId=target, flatten=True)
        self.send("Page.enable")
        self.navigate(url)

    def receive(self, key: str, value: object) -> dict[str, Any]:
        while True:
            searched = 0
            while (end := self.buffer.find(0, searched)) < 0:
                searched = len(self.buffer)
                self.buffer += self.process.stdout.read(1 << 20)
            message = json.loads(self.buffer[:end])
            del self.buffer[: end + 1]
            if message.get(key) == value:
                return message

    def send(self, method: str, **params: object) -> dict[str, Any]:
        self.number += 1
        self.process.stdin.write(json.dumps({"id": self.number, "method": method, "params": params} | self.session).encode() + b"\0")
        return self.receive("id", self.number)["result"]

    def navigate(self, url: str) -> None:
        self.send("Page.navigate", url=url)
        self.receive("method", "Page.loadEventFired")

    def snapshot(self) -> str:
        return " ".join(str(node.get("name", {}).get("value")) for node in self.send("Accessibility.getFullAXTree")["nodes"])

    whole_snapshot = snapshot

    def aim(self) -> None:
        pass

    def click(self) -> None:
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=20, y=18, button="left", clickCount=1)

    def evaluate(self, expression: str = CLICKS) -> str:
        return self.send("Runtime.evaluate", expression=expression)["result"]["value"]

    def close(self) -> None:
        self.process.stdin.close()
        self.process.wait()
        self.folder.cleanup()
