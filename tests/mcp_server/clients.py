"""MCP clients for tests: in this process, or the official SDK's against a real server."""

import inspect
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client as SdkClient
from mcp import StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from mama.mcp.client import Client
from mama.mcp.service import Call

MAMA = str(Path(sys.executable).with_name("mama"))
OLDER, CURRENT = "2025-11-25", "2026-07-28"


class Tools:
    def call(self, tool, /, **arguments):
        """A successful call's object, or else its text."""
        result = self.result(tool, arguments)
        assert not result["isError"], result
        return result.get("structuredContent") or result["content"][0]["text"]

    def refusal(self, tool, /, **arguments):
        result = self.result(tool, arguments)
        assert result["isError"], result
        return result["content"][0]["text"]

    def save(self, topic, decision, **more):
        """Returns the new record's id."""
        saved = self.call("save", topic=topic, decision=decision, **more)
        return re.match(r"Saved \S+ \[(\w+)\]", saved)[1]


class Direct(Tools):
    def __init__(self, service):
        self.service, self.client = service, Client()

    def ask(self, method, **params):
        self.last = Call(self.client, params)
        return self.service.answer(method, self.last)

    def result(self, tool, arguments):
        return self.ask("tools/call", name=tool, arguments=arguments)


class Official(Tools):
    """The SDK's client, with its methods made blocking."""

    def __init__(self, portal, client, logs):
        self._portal, self._client, self.logs, self.called = portal, client, logs, set()

    def __getattr__(self, name):
        found = getattr(self._client, name)
        if not inspect.ismethod(found):
            return found
        return lambda *args, **options: self._portal.call(partial(found, *args, **options))

    def result(self, tool, arguments):
        self.called.add(tool)
        return self.call_tool(tool, arguments).model_dump(by_alias=True)


@contextmanager
def official(server, version=None, **options):
    """With no version, the client probes for the current one."""
    logs = []

    async def on_log(message):
        logs.append(message)

    mode = "legacy" if version == OLDER else "auto"
    client = SdkClient(
        server, mode=mode, logging_callback=on_log, read_timeout_seconds=60, cache=None, **options
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        assert version in (None, client.protocol_version)
        yield Official(portal, client, logs)


def over_stdio(box, *args):
    command = {"command": MAMA, "args": ["mcp", *args]}
    return StdioServerParameters(**command, env=box.environment(), cwd=box.project)


class HttpServer:
    def __init__(self, box, announcement):
        self.url = re.search(r"http://127\.0\.0\.1:\d+/mcp", announcement)[0]
        self.token_file = Path(box.home.root, "mcp-token")
        self.headers = {"Authorization": f"Bearer {self.token_file.read_text().strip()}"}

    def transport(self):
        client = httpx2.AsyncClient(headers=self.headers, trust_env=False, timeout=60)
        return streamable_http_client(self.url, http_client=client)


@contextmanager
def http_server(box, *args):
    command = [MAMA, "mcp", "--port", "0", *args]
    options = {"env": box.environment(), "cwd": box.project, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        try:
            yield HttpServer(box, process.stderr.readline())
        finally:
            process.terminate()


@contextmanager
def connected(box, transport, version, *args, **options):
    if transport == "stdio":
        with official(over_stdio(box, *args), version, **options) as client:
            yield client
    else:
        with (
            http_server(box, *args) as server,
            official(server.transport(), version, **options) as client,
        ):
            yield client
