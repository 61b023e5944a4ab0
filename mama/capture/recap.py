"""A conversation's decisions, written for the model that is about to forget them."""

from __future__ import annotations

from mama import tokens
from mama.conversation import Conversation
from mama.quoting import quote
from mama.records import RULING_KINDS, Record, created, labels
from mama.store.view import View

# With fewer tokens than this, a line cannot hold a decision and its reason.
_LEAST_PER_LINE = 38
_MOST_PER_LINE = 110
_FOR_THE_REST = 22


def decisions_of(view: View, conversation: Conversation) -> list[Record]:
    """Those that still stand: saved ones first, then captures, each newest first."""
    ids = [*conversation.get("saved", ()), *conversation.get("captured", ())]
    rows = (row for row in map(view.by_id, dict.fromkeys(ids)) if row)
    heads = {head.key: head for row in rows for head in view.lineage(row).heads([row])}
    records = [view.standing(row) for row in heads.values() if row.record.kind in RULING_KINDS]
    records.reverse()  # Of two from one second, the later is first.
    return sorted(records, key=lambda r: (r.status == "unconfirmed", -created(r)))


def recap(heading: str, records: list[Record], budget: int) -> str:
    """The heading, and as many of the records as fit. The rest are named, or at least counted."""
    left = budget - tokens.estimate(heading)
    count = len(records)
    if count * _LEAST_PER_LINE > left:
        count = max((left - _FOR_THE_REST) // _LEAST_PER_LINE, 0)
    rest = _named(records[count:])
    left -= tokens.estimate(rest) + 1 if rest else 0
    lines: dict[str, str] = {}
    # The short ones go first, and leave what they do not need to the long ones.
    for done, record in enumerate(sorted(records[:count], key=_length)):
        lines[record.id] = _line(record, min(left // (count - done), _MOST_PER_LINE) - 1)
        left -= tokens.estimate(lines[record.id]) + 1
    return "\n".join(filter(None, [heading, *(lines[r.id] for r in records[:count]), rest]))


def _length(record: Record) -> int:
    return len(record.decision) + len(record.reasoning)


def _title(record: Record) -> str:
    return " ".join([record.topic, *(f"({label})" for label in labels(record))])


def _named(records: list[Record]) -> str:
    for shown in range(min(len(records), 6), -1, -1):
        unnamed = [f"{len(records) - shown} more (use search)"] * (shown < len(records))
        text = "Also: " + ", ".join([*map(_title, records[:shown]), *unnamed])
        if records and tokens.estimate(text) < _FOR_THE_REST:
            return text
    return ""


def _line(record: Record, budget: int) -> str:
    """The decision and its reason share the room; rejected options get what is left."""
    line = f"- {_title(record)}:"
    if tokens.estimate(line) > budget // 2:
        line = f"- {' '.join([record.id, *labels(record)])}:"
    room = budget - tokens.estimate(line) - 3
    for_reason = min(tokens.estimate(quote(record.reasoning[:1000])), room // 2)
    unsaid = [option for option in record.rejected if option not in record.decision[:100]]
    parts = (
        (" ", record.decision, for_reason + 2 if record.reasoning else 0),
        (" why ", record.reasoning, 0),
        (" rejected ", ", ".join(unsaid), 0),
    )
    for label, text, reserved in parts:
        room = budget - tokens.estimate(line + label) - reserved
        if text and room >= 5:
            line += label + quote(text[:2000], room)
    return line
