"""The standard streams, kept for the protocol alone."""

from __future__ import annotations

import json
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from mama.mcp.protocol import INVALID_REQUEST, PARSE_ERROR, Json, ProtocolError

_LAST_REPLIES_SECONDS = 10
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
    for raw in incoming:
        if line := raw.decode("utf-8-sig", errors="replace").strip():
            yield _ESCAPE.sub(lambda escape: "" if escape[1] else escape[0], line)


def parsed(line: str) -> Json:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "The message is not JSON.") from None
    if not isinstance(message, dict):
        raise ProtocolError(INVALID_REQUEST, "A message must be one JSON object.")
    return message


class Wire:
    """Both ends as one text file, which ends only once the requests read from it are answered.

    The SDK drops whatever is under way when its input ends, and that could be a save.
    """

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._lines = lines(incoming)
        self._outgoing = outgoing
        self._unanswered: set[str] = set()
        self._changed = threading.Condition()

    def readline(self) -> str:
        line = next(self._lines, "")
        with self._changed, suppress(ProtocolError):
            if not line:
                self._changed.wait_for(lambda: not self._unanswered, _LAST_REPLIES_SECONDS)
            elif "method" in (message := parsed(line)):
                self._note_request(message)
        return line

    def write(self, line: str) -> None:
        self._outgoing.write(line.encode())
        self._outgoing.flush()
        with self._changed:
            self._unanswered.discard(str(parsed(line).get("id")))
            self._changed.notify()

    def flush(self) -> None:
        """Each write has done so."""

    def _note_request(self, message: Json) -> None:
        params = message.get("params")
        if type(message.get("id")) in (int, str):
            self._unanswered.add(str(message["id"]))
        elif message["method"] == "notifications/cancelled" and isinstance(params, dict):
            self._unanswered.discard(str(params.get("requestId")))
