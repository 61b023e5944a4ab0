"""To be written."""

from __future__ import annotations

from mama.events.event import Event, Reply


def handle(event: Event) -> Reply:
    return Reply()
