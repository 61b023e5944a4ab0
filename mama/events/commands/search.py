"""/mama:search [query]"""

from __future__ import annotations

import re

from mama import reading
from mama.events.event import Event, Reply
from mama.recall.answers import for_model
from mama.recall.search import search
from mama.recall.teaser import tier_status
from mama.text import count_of

_LIMIT = r"(?:^|\s)--limit[= ](\d{1,4})(?!\S)"
_DEFAULT_LIMIT = 5


def run(event: Event, arguments: str) -> Reply:
    limit = re.search(_LIMIT, arguments)
    query = re.sub(_LIMIT, "", arguments).strip()
    workspace = event.workspace
    found = search(workspace, query, limit=int(limit[1]) if limit else _DEFAULT_LIMIT)
    event.afterwards.append(
        lambda: reading.note_search(workspace, query, found, event.conversation.id)
    )
    weaker = f", {len(found.weaker)} weaker" if found.weaker else ""
    summary = f"🔍 MAMA: {count_of(len(found.results), 'record')}{weaker}"
    status = tier_status(found.tier, found.cause)
    return Reply(for_model(workspace.view, found), f"{summary} · {status}")
