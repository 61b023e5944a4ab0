"""The real server on stdio, once there is a Python with the SDK."""

from __future__ import annotations

from mama.mcp import stdio
from mama.mcp.service import Service


def main(toolset: str = "default", folder: str = "") -> None:
    service = Service(toolset, folder)
    streams = stdio.claim()
    # Only now, in case a library prints as it loads.
    from mama.mcp import server

    server.serve(service, *streams)
