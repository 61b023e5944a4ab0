"""How often the guard is right: `python -m benchmarks.capture.score_guard SET [--misses]`."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

from benchmarks.capture.report import report
from mama.recall.guard import proposed_option


def measure(path: Path, misses: list[str]) -> dict[str, tuple[int, int]]:
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        kind = "proposals flagged" if case["proposes"] else "mentions let pass"
        is_right = proposed_option(case["prompt"], case["rejected"]) == case["proposes"]
        total[kind] += 1
        right[kind] += is_right
        if not is_right:
            misses.append(f"not among {kind}: {case['prompt']}")
    return {kind: (right[kind], total[kind]) for kind in sorted(total)}


if __name__ == "__main__":
    report(measure, __doc__)
