"""Fit mama/capture/weights.txt to benchmarks/capture/training.txt: `python scripts/train_capture.py`.

Prints the precision and recall of messages that each fit has not seen (five folds).
"""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mama.capture import proposals, prose, rulings
from mama.capture.classifier import WEIGHTS, features

TRAINING = Path(__file__).parent.parent / "benchmarks" / "capture" / "training.txt"
PENALTY = 0.7
FOLDS = 5


class Example(NamedTuple):
    message: int
    features: dict[str, float]
    is_decision: bool


def examples() -> list[Example]:
    found = []
    lines = [line for line in TRAINING.read_text("utf-8").splitlines() if line[0] != "#"]
    for number, line in enumerate(lines):
        chosen = re.findall(r"\{(.*?)\}", line)
        sentences = prose.own_sentences([re.sub("[{}]", "", line[3:])])
        claims = rulings.claims if line[0] == "U" else proposals.claims
        found += [
            Example(number, features(claim), any(phrase in claim.text for phrase in chosen))
            for at in range(len(sentences))
            for claim in claims(sentences, at)
        ]
    return found


def fit(training: list[Example]) -> dict[str, float]:
    counts = Counter(name for example in training for name in example.features)
    names = sorted(name for name, count in counts.items() if count >= 2)
    x = np.array([[example.features.get(name, 0.0) for name in names] for example in training])
    y = np.array([example.is_decision for example in training])
    # With more features than examples, Newton's method is quicker on the examples' products.
    products = x @ x.T
    shares = np.zeros(len(training))
    for _ in range(7):
        p = 1 / (1 + np.exp(-products @ shares))
        curvature = (p * (1 - p))[:, None] * products + PENALTY * np.eye(len(training))
        shares -= np.linalg.solve(curvature, p - y + PENALTY * shares)
    weights = x.T @ shares
    return dict(zip(names, weights.tolist()))


def cross_validate(everything: list[Example]) -> None:
    best: dict[int, tuple[float, Example]] = {}
    for fold in range(FOLDS):
        weights = fit([example for example in everything if example.message % FOLDS != fold])
        for example in (e for e in everything if e.message % FOLDS == fold):
            odds = sum(weights.get(name, 0.0) * value for name, value in example.features.items())
            if example.message not in best or odds > best[example.message][0]:
                best[example.message] = odds, example
    deciding = {example.message for example in everything if example.is_decision}
    for role in ("user", "assistant"):
        own = [(odds, example) for odds, example in best.values() if role in example.features]
        for threshold in (0.4, 0.5, 0.6, 0.7):
            kept = [e for odds, e in own if 1 / (1 + np.exp(-odds)) >= threshold]
            right = sum(example.is_decision for example in kept)
            recall = right / sum(example.message in deciding for _, example in own)
            print(f"{role} at {threshold}: precision {right / len(kept):.2f}, recall {recall:.2f}")


def main() -> None:
    everything = examples()
    cross_validate(everything)
    rows = [f"{name}\t{w:.2f}\n" for name, w in fit(everything).items() if abs(w) >= 0.03]
    Path(WEIGHTS).write_text("# Written by scripts/train_capture.py.\n" + "".join(rows), "utf-8")


if __name__ == "__main__":
    main()
