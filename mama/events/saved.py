"""PostToolUse on MAMA's save tool: note that this conversation saved that record."""

from __future__ import annotations

import json
import re

from mama.events.event import Event, Reply


def handle(event: Event) -> Reply:
    if found := re.search(
        r"Saved \S+ \[([^\]\s]+)\]", json.dumps(event.payload.get("tool_response"))
    ):
        event.conversation.add("saved", [found[1]])
    return Reply()
