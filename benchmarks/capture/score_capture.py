"""How well capture does: `python -m benchmarks.capture.score_capture SET [--misses]`.

A capture is right if its decision holds a `chosen` phrase of a labelled decision that no other
capture has claimed. Every other capture, a second one of the same decision included, is wrong.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.capture.report import report
from mama.capture.extraction import extract
from mama.capture.transcript import Message


def holds(text: str, phrases: Iterable[str]) -> bool:
    return any(phrase.lower() in text.lower() for phrase in phrases)


def score(conversation: dict[str, Any], misses: list[str]) -> Counter[str]:
    messages = [Message(m["role"], m["text"], n) for n, m in enumerate(conversation["messages"])]
    unclaimed = list(conversation["decisions"])
    counts = Counter(labelled=len(unclaimed))
    for found in extract(messages):
        counts["captured"] += 1
        label = next((d for d in unclaimed if holds(found.decision, d["chosen"])), None)
        if label is None:
            misses.append(f"{conversation['id']} wrong: {found.decision}")
            continue
        unclaimed.remove(label)
        counts["right"] += 1
        for part, text in (("why", found.reasoning), ("rejected", "\n".join(found.rejected))):
            counts[f"has {part}"] += bool(label[part])
            counts[part] += holds(text, label[part])
            if label[part] and not holds(text, label[part]):
                misses.append(f"{conversation['id']} {part}: {text!r}, not {label[part]}")
    misses += [f"{conversation['id']} missed: {label['chosen']}" for label in unclaimed]
    return counts


def measure(path: Path, misses: list[str]) -> dict[str, tuple[int, int]]:
    lines = path.read_text("utf-8").splitlines()
    total = sum((score(json.loads(line), misses) for line in lines), Counter[str]())
    return {
        "precision": (total["right"], total["captured"]),
        "recall": (total["right"], total["labelled"]),
        "reason kept": (total["why"], total["has why"]),
        "rejected option kept": (total["rejected"], total["has rejected"]),
    }


if __name__ == "__main__":
    report(measure, __doc__)
