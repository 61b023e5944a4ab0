"""What the real server and its stand-in both say on the wire."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

NAME = "mama"
MAX_MESSAGE_BYTES = 16 << 20

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
RATE_LIMITED = -32000
RESOURCE_NOT_FOUND = -32002


class ProtocolError(Exception):
    """Answered as a JSON-RPC error, where a tool's failure would be a result."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code
