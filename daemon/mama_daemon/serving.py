"""What the daemon's server and the viewer's have in common."""

from __future__ import annotations

import uvicorn
from starlette.types import ASGIApp


def quiet_config(app: ASGIApp) -> uvicorn.Config:
    """Plain HTTP that logs no request, trusts no proxy, and stops promptly."""
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
        timeout_graceful_shutdown=2,
    )


def size_refusal(headers: dict[bytes, bytes], limit: int) -> tuple[int, str] | None:
    """A status and its reason, unless the request states a length within the limit."""
    if b"transfer-encoding" in headers:
        return 411, "Send a Content-Length."
    if int(headers.get(b"content-length", 0)) > limit:
        return 413, f"A request may have {limit >> 20} MB at most."
    return None
