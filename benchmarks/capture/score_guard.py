"""How often the guard is right: `python benchmarks/capture/score_guard.py SET.jsonl [--misses]`."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each error (tuning sets only)")
    arguments = parser.parse_args()
    misses: list[str] = []
    for name, (part, whole) in measure(arguments.set, misses).items():
        print(f"{name}: {part / whole:.2f} ({part} of {whole})")
    if arguments.misses:
        print("\n".join(misses))


if __name__ == "__main__":
    main()
