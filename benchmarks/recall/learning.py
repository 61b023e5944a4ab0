"""Weights from trials, and what weights make of a trial."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.recall.trials import Trial
from mama.recall import scoring
from mama.recall.measures import Named, Outcome
from mama.recall.ranking import Hit, Request
from mama.recall.scoring import Weights

# The most records that a teaser of 40 tokens can be counted on to name.
NAMED = 2
_RIDGE = 10.0
# How much of the right answer a record is that is useful, but not the one asked for.
_ALSO_OK = 0.15
_SIZE_WEIGHT = {"own": 1.0, "tiny": 0.3, "crowded": 0.3}
_PUBLIC_WEIGHT = 2.0
_CALIBRATE_FROM = -4.0

# The score of each of a trial's candidates.
Scorer = Callable[[Weights, Trial], list[float]]


@dataclass(frozen=True)
class Recipe:
    features: Sequence[str]
    false_fires: float  # The share of silent prompts that the gate is set to let through.


def fit(trials: Sequence[Trial], recipe: Recipe, scorer: Scorer) -> Weights:
    slopes, bias = _fit_scores(trials, recipe.features)
    weights = Weights(dict(zip(recipe.features, _rounded(slopes))), round(bias, 3), (), 1)
    weights = replace(weights, calibration=_rounded(_calibrate(trials, weights, scorer)))
    silent = [t for t in trials if t.size == "own" and not t.prompt["relevant"]]
    best = [max((h.relevance for h in _hits(t, weights, scorer)), default=0.0) for t in silent]
    gate = round(float(np.quantile(best, 1 - recipe.false_fires)), 2)
    return replace(weights, gate=gate)


def outcome(trial: Trial, weights: Weights, scorer: Scorer) -> Outcome:
    current = {candidate.key: shown for candidate, shown in zip(trial.candidates, trial.current)}
    # A superseded record and its successor are shown as one.
    shown: dict[str, Hit] = {}
    for hit in _hits(trial, weights, scorer):
        shown.setdefault(current[hit.key], hit)
    right, also_ok = trial.prompt["relevant"], trial.prompt["also_ok"]
    named = [
        Named(hit.relevance, name in right, name in right + also_ok)
        for name, hit in shown.items()
        if hit.passes_gate
    ]
    return Outcome(bool(right), [name in right for name in shown], named[:NAMED])


def leave_one_out(
    trials: Sequence[Trial], recipe: Recipe, scorer: Scorer
) -> Iterator[tuple[Trial, Outcome]]:
    """Each project's outcomes under weights and a gate fitted without it."""
    for name in dict.fromkeys(trial.project.name for trial in trials):
        weights = fit([t for t in trials if t.project.name != name], recipe, scorer)
        yield from ((t, outcome(t, weights, scorer)) for t in trials if t.project.name == name)


def _hits(trial: Trial, weights: Weights, scorer: Scorer) -> list[Hit]:
    return scoring.hits(trial.candidates, scorer(weights, trial), weights, Request("", None))


def _importance(trial: Trial) -> float:
    return _SIZE_WEIGHT[trial.size] * (_PUBLIC_WEIGHT if trial.project.is_public else 1)


def _fit_scores(trials: Sequence[Trial], names: Sequence[str]) -> tuple[np.ndarray, float]:
    """Each prompt chooses one of its candidates, or none: a softmax in which none scores 0."""
    usable = [
        t
        for t in trials
        if t.candidates
        and all(name in t.candidates[0].features for name in names)
        and (any(t.right) or not t.prompt["relevant"])
    ]
    rows = np.array([[c.features[name] for name in names] for t in usable for c in t.candidates])
    groups = np.repeat(np.arange(len(usable)), [len(t.candidates) for t in usable])
    targets = np.concatenate([_target(trial) for trial in usable])
    return _softmax_fit(rows, groups, targets, np.array([_importance(t) for t in usable]), _RIDGE)


def _target(trial: Trial) -> np.ndarray:
    worth = np.maximum(trial.right, _ALSO_OK * np.array(trial.useful)) * any(trial.right)
    return worth / max(worth.sum(), 1e-9)


def _calibrate(trials: Sequence[Trial], weights: Weights, scorer: Scorer) -> list[float]:
    """Logistic regression of "right or useful" on a candidate's score and its rivals'."""
    rows = []
    for trial in trials:
        scores = scorer(weights, trial)
        rivals = scoring.rivalry(trial.candidates, scores)
        rows += [
            (score, rival, useful, _importance(trial))
            for score, rival, useful in zip(scores, rivals, trial.useful)
            if score > _CALIBRATE_FROM
        ]
    table = np.array(rows, dtype=float)
    slopes, bias = _softmax_fit(table[:, :2], np.arange(len(table)), table[:, 2], table[:, 3], 0.1)
    return [*slopes, bias]


def _softmax_fit(
    rows: np.ndarray, groups: np.ndarray, targets: np.ndarray, importance: np.ndarray, ridge: float
) -> tuple[np.ndarray, float]:
    """Newton's method with step halving. With one row to a group, it is logistic regression."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-9
    x = np.column_stack([(rows - mean) / spread, np.ones(len(rows))])
    penalty = np.diag([*[ridge] * rows.shape[1], 1e-3])
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    each = importance[groups]

    def evaluate(w: np.ndarray) -> tuple[float, np.ndarray]:
        scores = x @ w
        total = np.logaddexp(np.logaddexp.reduceat(scores, starts), 0)
        loss = importance @ total - (each * targets) @ scores + w @ penalty @ w / 2
        return loss, np.exp(scores - total[groups])

    w = np.zeros(x.shape[1])
    loss, chance = evaluate(w)
    for _ in range(50):
        expected = np.add.reduceat(chance[:, None] * x, starts)
        curvature = (x.T * (each * chance)) @ x - (expected.T * importance) @ expected + penalty
        step = np.linalg.solve(curvature, x.T @ (each * (chance - targets)) + penalty @ w)
        while (tried := evaluate(w - step))[0] > loss + 1e-9:
            step /= 2
        w, (loss, chance) = w - step, tried
        if np.abs(step).max() < 1e-5:
            break
    slopes = w[:-1] / spread
    return slopes, float(w[-1] - slopes @ mean)


def _rounded(values: Sequence[float] | np.ndarray) -> list[float]:
    return [round(float(value), 3) for value in values]
