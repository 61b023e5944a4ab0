"""Name the decisions that this project's habits say are about to be needed."""

from __future__ import annotations

from mama.events.event import Event, Reply
from mama.history import occasions

_TOKENS = 25


def greet(event: Event) -> Reply:
    due = occasions.remembered_for_now(event.db, event.project)
    if not due:
        return Reply()
    from mama.history import patterns
    from mama.history.mining import Pattern
    from mama.records import RULING_KINDS

    workspace = event.workspace
    habits = patterns.habits_of(workspace.view, [Pattern(*fields) for fields in due])
    offers = patterns.prime(workspace, habits, kinds=RULING_KINDS)
    line, named = patterns.priming_line(offers, min(_TOKENS, event.settings.token_budget))
    listed = "; ".join(f"{offer.record.topic} ({offer.evidence})" for offer in named)
    return Reply(line, f"💡 MAMA: often needed: {listed}" if named else "")
