"""The official conformance suite's scenarios that need no tool, prompt or resource of its own."""

import os
import socket
import subprocess
import threading

import pytest
import uvicorn

from mama.mcp import http
from tests.sandbox import wait_for

pytestmark = pytest.mark.slow

SUITE = "@modelcontextprotocol/conformance@0.1.16"
TOKEN = "a-token-for-this-test"
SCENARIOS = (
    "server-initialize",
    "ping",
    "logging-set-level",
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
)


@pytest.fixture(scope="module")
def conformance(tmp_path_factory):
    if not (node := os.environ.get("MAMA_TEST_NODE_BIN")):
        pytest.skip("MAMA_TEST_NODE_BIN does not name a folder with Node 22 or newer")
    folder = tmp_path_factory.mktemp("conformance")
    options = {"env": {**os.environ, "PATH": node + os.pathsep + os.environ["PATH"]}, "cwd": folder}
    subprocess.run(["npm", "install", "--prefix", folder, SUITE], check=True, **options)
    command = [folder / "node_modules/.bin/conformance", "server"]
    return lambda *args: subprocess.run(
        [*command, *args], capture_output=True, text=True, timeout=120, **options
    )


@pytest.fixture
def url(client):
    """The real application. The suite cannot send a token, so one is added to its requests."""
    client.save("job_queue", "Use Postgres")
    listener = socket.create_server((http.HOST, 0))
    port = listener.getsockname()[1]
    app = http.application(client.service, port, TOKEN)

    async def with_token(scope, receive, send):
        headers = [*scope.get("headers", ()), (b"authorization", f"Bearer {TOKEN}".encode())]
        await app({**scope, "headers": headers}, receive, send)

    server = uvicorn.Server(uvicorn.Config(with_token, log_level="error"))
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    wait_for(lambda: server.started)
    yield f"http://{http.HOST}:{port}{http.PATH}"
    server.should_exit = True
    thread.join(10)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_server_passes_the_generic_scenario(conformance, url, scenario):
    done = conformance("--url", url, "--scenario", scenario)

    assert done.returncode == 0, done.stdout + done.stderr
    assert ", 0 failed, 0 warnings" in done.stdout
    assert "Passed: 0/" not in done.stdout
