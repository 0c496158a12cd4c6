"""Real clients, set up with nothing but the snippet from `tabscope config`, open a window and save into the project."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from model import Model

TABSCOPE = os.environ["TABSCOPE"]

CODEX_SETTINGS = """
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.apps = false
features.plugins = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses" }}
projects.{project}.trust_level = "trusted"
"""


class Clients(unittest.TestCase):
    def setUp(self):
        self.model = Model()
        self.addCleanup(self.model.server_close)
        self.model.calls = [
            ("new_page", {"url": f"{self.model.url}/page"}),
            ("click", {"uid": 'button "Pay"'}),
            ("take_screenshot", {"filePath": "shots/paid.png"}),
        ]
        root = Path(self.enterContext(tempfile.TemporaryDirectory(dir=os.environ["SCRATCH"])))
        self.home, self.project = root / "home", root / "my project"
        self.home.mkdir()
        self.project.mkdir()
        self.environment = {name: os.environ[name] for name in ["PATH", "DISPLAY", "XAUTHORITY"]}
        self.environment |= {"HOME": str(self.home), "HTTPS_PROXY": self.model.url, "NO_PROXY": "127.0.0.1"}

    def run_in_project(self, *command, **variables):
        environment = self.environment | variables
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 180}
        done = subprocess.run(command, cwd=self.project, env=environment, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def install_snippet(self, client, file):
        resolver = "--chromeArg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        (self.project / file).parent.mkdir(exist_ok=True)
        (self.project / file).write_text(self.run_in_project(TABSCOPE, "config", client, resolver))

    def assert_job_done(self):
        self.assertEqual(len(self.model.results), 3, self.model.results)
        self.assertIn("Paid", str(self.model.results[1]), self.model.results)
        self.assertTrue((self.project / "shots/paid.png").exists(), self.model.results)

    def test_claude_code(self):
        self.install_snippet("claude-code", ".mcp.json")
        self.run_in_project(
            *["claude", "--print", "Pay.", "--allowedTools", "mcp__tabscope"],
            ANTHROPIC_BASE_URL=self.model.url,
            ANTHROPIC_API_KEY="mock",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_AUTOUPDATER="1",
        )
        self.assert_job_done()

    def test_codex(self):
        self.install_snippet("codex", ".codex/config.toml")
        (self.home / ".codex").mkdir()
        settings = CODEX_SETTINGS.format(url=self.model.url, project=json.dumps(str(self.project)))
        (self.home / ".codex/config.toml").write_text(settings)
        # No person is there to approve each call.
        approval = 'mcp_servers.tabscope.default_tools_approval_mode="approve"'
        self.run_in_project("codex", "exec", "--skip-git-repo-check", "--config", approval, "Pay.")
        self.assert_job_done()
