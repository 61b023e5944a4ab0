"""The texts that stand for a record in the vector index."""

from __future__ import annotations

from mama.records import Record

# Raise it whenever `passages` changes, so that cached vectors are made again.
RECIPE = 1

_WINDOW = 50
_MAX_WINDOWS = 8


def passages(record: Record) -> list[str]:
    """The whole record first, then its topic, then its parts."""
    topic = record.topic.replace("_", " ")
    parts = (record.decision, *record.applies_when, *record.rejected, record.reasoning)
    words = " ".join(parts)[:20_000].split()
    windows = [" ".join(words[at : at + _WINDOW]) for at in range(0, len(words), _WINDOW)]
    whole = f"{topic}. {' '.join(words[:200])}"
    return [whole, topic, *(windows[:_MAX_WINDOWS] if len(windows) > 1 else ())]
