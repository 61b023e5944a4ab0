"""The `host` fixture: the real Claude Code in a scratch home, talking to a scripted mock model.

It needs MAMA_TEST_CLAUDE (the path of a `claude` installed from npm) and the driver in the
`shared` folder beside the checkout, and skips without either.

    def test_something(host):
        [turn] = host.with_checkout().talk("Why JWT?")
        assert "auth (" in "".join(turn["model_saw"])
"""

import http.server
import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from mama.version import VERSION
from mama_daemon.models.hub import cache_folder
from tests.sandbox import SHARED

ROOT = Path(__file__).resolve().parents[2]
DRIVER = SHARED / "host/drive_host.py"
MODELS = cache_folder()
# What installers need in order to reach their indexes from this machine.
NETWORK_SETTINGS = ("HF_HUB_", "PIP_", "SSL_", "UV_", "HTTPS_PROXY", "REQUESTS_CA_BUNDLE")


class GitHandler(http.server.BaseHTTPRequestHandler):
    """Git's smart protocol: the host takes no file URL, and its shallow clone needs this one."""

    def do_GET(self):
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000", "--advertise-refs")

    def do_POST(self):
        self.answer("result", b"")

    def answer(self, kind, preamble, *options):
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        command = ["git", "upload-pack", "--stateless-rpc", *options, self.server.folder]
        reply = subprocess.run(command, input=request, capture_output=True).stdout
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(preamble + reply)

    def log_message(self, *_):
        pass


class Repository(http.server.ThreadingHTTPServer):
    """The working tree, published at a git URL on loopback."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), GitHandler)
        self.folder = folder / "published"
        self.url = f"http://127.0.0.1:{self.server_port}/mama.git"
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
            if (ROOT / name).is_file():
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.folder / name)
        self.git("init", "--quiet", "--initial-branch", "main")
        self.release(VERSION)

    def release(self, version):
        for name in ("plugin.json", ".claude-plugin/plugin.json", "mama/version.py"):
            text = (ROOT / name).read_text().replace(f'"{VERSION}"', f'"{version}"')
            (self.folder / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--no-gpg-sign", "--message", version)

    def git(self, *args):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *author, *args], cwd=self.folder, check=True)


class User:
    """A clean home and a project, and a terminal in it."""

    def __init__(self, folder):
        self.home = folder / "Test User (é)"
        self.project = self.home / "project"
        subprocess.run(["git", "init", "--quiet", self.project], check=True)
        self.env = {k: v for k, v in os.environ.items() if k.startswith(NETWORK_SETTINGS)}
        self.command = None

    def use_cached_model(self):
        self.env["HF_HUB_CACHE"] = str(MODELS)

    def run(self, *command, check=True):
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.home), **self.env}
        done = subprocess.run(
            command, cwd=self.project, env=env, capture_output=True, encoding="utf-8", timeout=900
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout

    def mama(self, *args):
        """Run the `mama` in `self.command`, and return its JSON."""
        return json.loads(self.run(self.command, *args, "--json"))

    def wait_until(self, condition, seconds=600):
        deadline = time.monotonic() + seconds
        while not condition():
            logs = "".join(log.read_text() for log in self.home.glob(".mama/run/*.log"))
            assert time.monotonic() < deadline and "Set-up failed" not in logs, logs
            time.sleep(0.5)

    def wait_for_tier_1(self):
        def is_ready():
            status = self.mama("status")
            return status["daemon"] and (status["tier"], status["pending"]) == (1, 0)

        self.wait_until(is_ready, seconds=300)


class Host:
    """Claude Code, as `user` runs it."""

    ALLOW_BASH = ("--allowedTools=Bash",)

    def __init__(self, user, claude, drive):
        self.user, self.claude, self.drive, self.plugins = user, claude, drive, []
        self.data = user.home / ".claude/plugins/data/mama-mama"

    def with_checkout(self):
        """Load the checkout as a plugin on this Python, which skips installing and set-up."""
        self.plugins = [ROOT]
        self.user.env["MAMA_PYTHON"] = sys.executable
        self.user.command = ROOT / "bin/mama"
        self.user.use_cached_model()
        return self

    def talk(self, *prompts, env=None, **options):
        """Hold one conversation, and return the driver's report on each prompt."""
        user, env = self.user, {**self.user.env, **(env or {})}
        where = {"claude": self.claude, "plugins": self.plugins, "home": user.home}
        return self.drive(prompts, cwd=user.project, env=env, **where, **options)

    def bash(self, *commands):
        """The model's replies that run these commands, and then end its turn."""
        claude = f'claude() {{ {shlex.quote(self.claude)} "$@"; }}; '
        calls = [{"command": claude + command, "timeout": 600_000} for command in commands]
        return [*({"tool": "Bash", "input": call} for call in calls), "Done."]

    def install(self, repository):
        steps = [
            f"claude plugin marketplace add {repository.url}",
            "claude plugin install mama@mama",
        ]
        script = {"install": self.bash(*steps)}
        [turn] = self.talk("install", script=script, host_args=self.ALLOW_BASH, isolate=False)
        assert not any(call["is_error"] for call in turn["tools"]), json.dumps(turn["tools"])
        self.user.command = self.root_of(VERSION) / "bin/mama"

    def root_of(self, version):
        return self.user.home / ".claude/plugins/cache/mama/mama" / version


@pytest.fixture
def repository(tmp_path):
    with Repository(tmp_path) as repository:
        threading.Thread(target=repository.serve_forever, daemon=True).start()
        yield repository
        repository.shutdown()


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path)
    yield user
    if user.command and (user.home / ".mama").exists():
        user.run(user.command, "daemon", "stop", check=False)


@pytest.fixture
def host(user):
    if not (claude := os.environ.get("MAMA_TEST_CLAUDE")):
        pytest.skip("MAMA_TEST_CLAUDE does not name a Claude Code to test with")
    if not DRIVER.exists():
        pytest.skip("the host's driver is not beside this checkout")
    spec = importlib.util.spec_from_file_location("drive_host", DRIVER)
    driver = sys.modules["drive_host"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(driver)
    return Host(user, claude, driver.drive)
