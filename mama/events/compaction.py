"""PreCompact, and what SessionStart hands back after it."""

from __future__ import annotations

from mama.events.event import Event, Reply


def handle(event: Event) -> Reply:
    return Reply()


def hand_back(event: Event, budget: int) -> str:
    return ""
