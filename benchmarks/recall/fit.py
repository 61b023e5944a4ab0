"""Fit recall's weights, and print what they reach on projects that they were not fitted on.

    python -m benchmarks.recall.fit [FOLDER]... [--model NAME] [--write | --check]

Each FOLDER adds public projects: `corpora/NAME.jsonl` with `prompts/NAME.jsonl`.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks.recall import learning, words
from benchmarks.recall.learning import Outcome, Recipe, Scorer
from benchmarks.recall.trials import HERE, Bench, CachedModel, Trial, load_projects
from mama.home import Home
from mama.recall import scoring, wording
from mama.recall.scoring import Weights
from mama_daemon import semantic
from mama_daemon.models import DEFAULT_MODEL, load_model

_ABOUT_PROMPT = ("intent", "prompt_weight", "store_size")
_SHARED_WORDS = (
    "keywords",
    "coverage",
    "topic_coverage",
    "shared_phrase",
    "related_words",
    "length",
)
_COSINES = ("whole", "topic", "best_part", "two_parts", "crowd")
KEYWORDS = Recipe((*_ABOUT_PROMPT, *_SHARED_WORDS, "rarest_word"), 0.045, 0.3)
MEANING = Recipe((*_ABOUT_PROMPT, *_SHARED_WORDS, *_COSINES), 0.04, 0.3)
BASELINES = {"keywords only": "keywords", "plain cosine": "whole"}
# Vectors differ a little from one processor to the next, and so do the weights.
_TOLERANCE = 0.05


def by_keywords(weights: Weights, trial: Trial) -> list[float]:
    return [weights.score(candidate.features) for candidate in trial.candidates]


def by_meaning(keywords: Weights) -> Scorer:
    return lambda weights, trial: [
        semantic.score(candidate.features, weights, keywords) for candidate in trial.candidates
    ]


def report(title: str, outcomes: Sequence[Outcome]) -> None:
    print(f"\n| {title} | prompts | {' | '.join(learning.figures(outcomes))} |")
    for name, group in _groups(outcomes):
        values = " | ".join(f"{value:.3f}" for value in learning.figures(group).values())
        print(f"| {name} | {len(group)} | {values} |")


def _groups(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, list[Outcome]]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        project, size = outcome.trial.project, outcome.trial.size
        source = "public" if project.is_public else "model-written"
        groups.setdefault(f"{source} projects, {size} store", []).append(outcome)
        if project.is_public and size == "own":
            groups.setdefault(f"public: {project.name}", []).append(outcome)
    yield from sorted(groups.items())


def _numbers(weights: Weights) -> list[float]:
    gates = (weights.gate, weights.second_gate)
    return [*weights.features.values(), weights.bias, *weights.calibration, *gates]


def _is_shipped(name: str, weights: Weights) -> bool:
    shipped = scoring.fitted().get(name)
    if shipped is None or list(shipped.features) != list(weights.features):
        return False
    return bool(np.allclose(_numbers(shipped), _numbers(weights), rtol=0.01, atol=_TOLERANCE))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--cache", type=Path, help="keep vectors in this file between runs")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--write", action="store_true", help="replace the shipped weights")
    action.add_argument("--check", action="store_true", help="fail unless they are reproduced")
    args = parser.parse_args()

    if args.write:
        table = json.dumps(words.fit_words(), ensure_ascii=False, indent=0)
        Path(wording.TABLE).write_text(table + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        model = CachedModel(load_model(args.model), args.cache or Path(scratch, "cache.db"))
        with closing(Bench(Home(scratch), load_projects([HERE, *args.folders]))) as bench:
            tier_2, tier_1 = bench.trials(None), bench.trials(model)
    keywords = learning.fit(tier_2, KEYWORDS, by_keywords)
    meaning = learning.fit(tier_1, MEANING, by_meaning(keywords))
    fitted = {scoring.KEYWORDS: keywords, semantic.family(args.model): meaning}
    if args.check:
        differing = [name for name, weights in fitted.items() if not _is_shipped(name, weights)]
        print(f"Not reproduced: {', '.join(differing)}" if differing else "Reproduced.")
        return len(differing)
    if args.write:
        shipped = {name: asdict(w) for name, w in {**scoring.fitted(), **fitted}.items()}
        Path(scoring.WEIGHTS).write_text(json.dumps(shipped, indent=2) + "\n", encoding="utf-8")

    report("Tier 1", learning.leave_one_out(tier_1, MEANING, by_meaning(keywords)))
    report("Tier 2", learning.leave_one_out(tier_2, KEYWORDS, by_keywords))
    return 0


if __name__ == "__main__":
    sys.exit(main())
