"""A repository's files are someone else's text: they overrule only their own folder's records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from mama.formats.reading import Problem
from mama.records import OVERRULING, Record


def within_reach(
    record: Record, may_overrule: Callable[[str], bool]
) -> tuple[Record, Problem | None]:
    """The record without its links to ids that it may not overrule, and a warning if it had any."""
    targets = [link.to for link in record.links if link.type in OVERRULING]
    targets += filter(None, [record.superseded_by])
    foreign = {target for target in targets if not may_overrule(target)}
    if not foreign:
        return record, None
    links = (k for k in record.links if k.to not in foreign or k.type not in OVERRULING)
    successor = None if record.superseded_by in foreign else record.superseded_by
    why = f"Its link to {min(foreign)} was left out: that record is not from this folder."
    kept = replace(record, links=tuple(links), superseded_by=successor)
    return kept, Problem(record.source, why, "warning")
