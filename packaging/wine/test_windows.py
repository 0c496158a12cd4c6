"""The Windows binary under Wine. It launches a stand-in browser, behind which is this machine's Chromium."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["PROGRAMS"])
PREFIX = PROGRAMS.parent / "wine"
TABSCOPE = ["wine", str(PROGRAMS / "tabscope.exe")]
STAND_IN = f"--executablePath=Z:{PROGRAMS / 'stand-in.exe'}"
PAGE = "data:text/html,<button onclick=\"this.textContent = 'Paid'\">Pay</button>"
TIMEOUT = 60


def setUpModule():
    shutil.rmtree(PREFIX, ignore_errors=True)
    PREFIX.mkdir()
    # The overrides keep Wine from offering to download .NET and a browser engine.
    os.environ.update(WINEPREFIX=str(PREFIX), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")
    # Started here, Wine's own services hold no pipe of a test's.
    for command in [["wineserver", "--persistent"], ["wineboot", "--init"]]:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])


class Case(unittest.TestCase):
    def setUp(self):
        self.project = PREFIX / "drive_c" / "my projects" / self._testMethodName
        self.project.mkdir(parents=True)
        self.relay = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.relay.settimeout(TIMEOUT)
        os.environ["RELAY_PORT"] = str(self.relay.getsockname()[1])

    def offer_chromium(self):
        """Starts one on the next connection from the stand-in."""
        profile = self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
        flags = ["--headless", "--remote-debugging-pipe=cbor", f"--user-data-dir={profile}", "about:blank"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND", *(["--no-sandbox"] if os.geteuid() == 0 else [])]

        def start():
            with self.relay.accept()[0] as connection:
                with_pipes = ["sh", "-c", 'exec "$@" 3<&0 4<&0 >/dev/null 2>&1', "sh"]
                subprocess.run([*with_pipes, program, *flags], stdin=connection)

        threading.Thread(target=start, daemon=True).start()

    def eventually(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)


class OverMcp(Case):
    def start(self, *flags):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.server = self.enterContext(subprocess.Popen([*TABSCOPE, *flags], cwd=self.project, **pipes))
        self.addCleanup(self.server.stdin.close)
        client = {"name": "tests", "version": "1"}
        self.send("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.server.stdout.readline()

    def send(self, method, params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.server.stdin, flush=True)

    def call(self, tool, **arguments):
        self.send("tools/call", {"name": tool, "arguments": arguments})
        return json.loads(self.server.stdout.readline())["result"]["content"][0]["text"]

    def open_page(self, *flags):
        self.offer_chromium()
        self.start(*flags)
        return self.call("navigate_page", url=PAGE)

    def test_a_browser_is_launched_and_driven_through_the_pipe(self):
        self.open_page(STAND_IN, "--isolated")
        self.assertIn("Paid", self.call("click", uid='button "Pay"'))

    def test_a_saved_file_has_a_plain_path(self):
        self.open_page(STAND_IN, "--isolated", "--filesystemRoot=.")
        reply = self.call("take_screenshot", filePath="shots/é.png")
        self.assertIn(f" C:\\my projects\\{self.project.name}\\shots\\é.png", reply)
        self.assertEqual((self.project / "shots/é.png").read_bytes()[:4], b"\x89PNG")

    def test_a_file_is_replaced_by_its_next_version(self):
        self.open_page(STAND_IN, "--isolated", "--filesystemRoot=.")
        for number in [1, 2]:
            self.call("evaluate_script", function=f"() => {number}", filePath="result.json")
        self.assertEqual([file.read_text() for file in self.project.iterdir()], ["2"])

    def test_a_path_outside_the_roots_is_refused(self):
        self.open_page(STAND_IN, "--isolated", "--filesystemRoot=.")
        for path in ["..\\beside.png", "C:\\top.png", "\\\\?\\C:\\top.png", "\\top.png"]:
            self.assertIn("Access denied", self.call("take_screenshot", filePath=path))

    def test_the_temporary_profile_goes_with_the_server(self):
        self.open_page(STAND_IN, "--isolated")
        profiles = lambda: list((PREFIX / "drive_c/users").glob("**/tabscope-profile-*"))
        self.assertTrue(profiles())
        self.server.stdin.close()
        self.eventually(lambda: not profiles())

    def test_without_a_browser_the_advice_is_for_windows(self):
        self.start()
        self.assertIn("winget install", self.call("list_pages"))

    def test_edge_or_brave_serves_where_there_is_no_chrome(self):
        programs = {"Brave": "BraveSoftware/Brave-Browser/Application/brave.exe", "Edge": "Microsoft/Edge/Application/msedge.exe"}
        for name, path in programs.items():
            installed = PREFIX / "drive_c/Program Files" / path
            installed.parent.mkdir(parents=True)
            self.addCleanup(os.remove, shutil.copy(PROGRAMS / "stand-in.exe", installed))
            self.assertRegex(self.open_page(), f"no Chrome was found, so this browser is .*{name}")

    def test_a_hung_browser_ends_when_the_server_is_killed(self):
        self.start(STAND_IN, "--isolated", "--chromeArg=--hang")
        self.send("tools/call", {"name": "list_pages", "arguments": {}})
        with self.relay.accept()[0] as connection:
            connection.settimeout(TIMEOUT)
            self.assertTrue(connection.recv(1))
            self.server.kill()
            try:
                while connection.recv(1 << 16):
                    pass
            except ConnectionResetError:
                pass


class OnTheCommandLine(Case):
    def setUp(self):
        super().setUp()
        self.addCleanup(self.run_command, "stop")

    def run_command(self, *words, code=0):
        """Returns only when no process holds its output any more."""
        # Wine hands this machine's descriptor 2 to every process, whatever Windows would do. So errors go to a file.
        with tempfile.TemporaryFile("a+") as errors:
            streams = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
            done = subprocess.run([*TABSCOPE, *words], cwd=self.project, timeout=TIMEOUT, **streams)
            errors.seek(0)
            said = done.stdout + errors.read()
        self.assertEqual(done.returncode, code, said)
        return said

    def test_the_first_command_returns_although_its_daemon_stays(self):
        self.assertIn("winget install", self.run_command("list_pages", code=1))
        self.assertIn("daemon", json.loads(self.run_command("status", "--output-format=json")))

    def test_the_daemon_keeps_a_page_between_commands(self):
        self.offer_chromium()
        self.run_command("start", STAND_IN)
        self.run_command("navigate_page", "--url", PAGE)
        self.run_command("click", 'button "Pay"')
        self.run_command("take_snapshot", "--filePath", "page.txt")
        self.assertIn('button "Paid"', (self.project / "page.txt").read_text())

    def test_a_snippet_names_the_program_by_its_windows_path(self):
        snippet = json.loads(self.run_command("config", "cursor").split("Add this")[0])
        self.assertRegex(snippet["mcpServers"]["tabscope"]["command"], r"^Z:\\.*\\tabscope\.exe$")
