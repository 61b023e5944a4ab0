"""The standard streams, kept for the protocol alone."""

from __future__ import annotations

import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from typing import IO, BinaryIO

from mama.mcp.protocol import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    MAX_MESSAGE_BYTES,
    PARSE_ERROR,
    Json,
    ProtocolError,
)

_LAST_REPLIES_SECONDS = 10
# Stands for a message that was dropped unread. It is no JSON, so no message can equal it.
_TOO_LONG = "(too long)"
# Any escape, so that an escaped backslash is never taken for the start of the next.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})|\\.", re.IGNORECASE)


def claim() -> tuple[BinaryIO, BinaryIO]:
    """The client's two ends. From now on, whatever else prints goes to stderr."""
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    return incoming, outgoing


def lines(incoming: BinaryIO) -> Iterator[str]:
    """The client's messages, as UTF-8 in any locale, without the half emoji that parsers refuse."""
    while raw := incoming.readline(MAX_MESSAGE_BYTES + 1):
        if len(raw) > MAX_MESSAGE_BYTES:
            while raw and not raw.endswith(b"\n"):
                raw = incoming.readline(MAX_MESSAGE_BYTES)
            yield _TOO_LONG
        elif line := raw.decode("utf-8-sig", errors="replace").strip():
            yield _ESCAPE.sub(lambda escape: "" if escape[1] else escape[0], line)


def parsed(line: str) -> Json:
    if line == _TOO_LONG:
        limit = f"A message may have {MAX_MESSAGE_BYTES >> 20} MB at most. Send less at a time."
        raise ProtocolError(INVALID_REQUEST, limit)
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "The message is not JSON.") from None
    if not isinstance(message, dict):
        raise ProtocolError(INVALID_REQUEST, "A message must be one JSON object.")
    return message


def is_request(message: Json) -> bool:
    """Whether the message awaits an answer. Raises if it does, but is malformed."""
    if "id" not in message or "method" not in message:
        return False
    if message.get("jsonrpc") != "2.0" or not isinstance(message["method"], str):
        raise ProtocolError(INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a method name.')
    if type(message["id"]) not in (int, str):
        raise ProtocolError(INVALID_REQUEST, "A request's id must be text or a whole number.")
    if not isinstance(message.get("params", {}), (dict, type(None))):
        raise ProtocolError(INVALID_PARAMS, "params must be an object.")
    return True


def send(stream: IO[bytes], **message: object) -> None:
    stream.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    stream.flush()


def refuse(stream: IO[bytes], request: Json, error: ProtocolError) -> None:
    known = request["id"] if type(request.get("id")) in (int, str) else None
    send(stream, id=known, error={"code": error.code, "message": str(error)})


class Wire:
    """Both ends as one text file, which ends only once the requests read from it are answered.

    The SDK drops whatever is under way when its input ends, and that could be a save. It also
    ignores a malformed request, whose sender would wait for ever.
    """

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._lines = lines(incoming)
        self._outgoing = outgoing
        self._unanswered: set[str] = set()
        self._changed = threading.Condition()
        self._writing = threading.Lock()

    def readline(self) -> str:
        for line in self._lines:
            if self._admits(line):
                return line
        with self._changed:
            self._changed.wait_for(lambda: not self._unanswered, _LAST_REPLIES_SECONDS)
        return ""

    def write(self, line: str) -> None:
        with self._writing:
            self._outgoing.write(line.encode())
            self._outgoing.flush()
        with self._changed:
            self._unanswered.discard(str(parsed(line).get("id")))
            self._changed.notify()

    def flush(self) -> None:
        """Each write has done so."""

    def _admits(self, line: str) -> bool:
        message: Json = {}
        try:
            message = parsed(line)
            awaits_answer = is_request(message)
        except ProtocolError as error:
            with self._writing:
                refuse(self._outgoing, message, error)
            return False
        params = message.get("params")
        with self._changed:
            if awaits_answer:
                self._unanswered.add(str(message["id"]))
            elif message.get("method") == "notifications/cancelled" and isinstance(params, dict):
                self._unanswered.discard(str(params.get("requestId")))
        return True
