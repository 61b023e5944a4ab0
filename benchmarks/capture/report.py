"""The command line that both scorers share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

Measure = Callable[[Path, list[str]], dict[str, tuple[int, int]]]


def report(measure: Measure, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("set", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each error (tuning sets only)")
    arguments = parser.parse_args()
    misses: list[str] = []
    for name, (part, whole) in measure(arguments.set, misses).items():
        print(f"{name}: {part / max(whole, 1):.2f} ({part} of {whole})")
    if arguments.misses:
        print("\n".join(misses))
