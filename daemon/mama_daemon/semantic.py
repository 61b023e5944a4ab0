"""Tier 1: ranking by meaning and keywords together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from mama.recall import glossary, scoring
from mama.recall.candidates import gather
from mama.recall.passages import HEAD, TOPIC, WHOLE
from mama.recall.query import Query, readings
from mama.recall.ranking import Ranking, Request
from mama.recall.scoring import Candidate, Weights
from mama.store.store import Store
from mama_daemon.index import VectorIndex
from mama_daemon.lens import Lens
from mama_daemon.models import DEFAULT_MODEL, Vectors

_PASTE_CHARACTERS = 300
# The cosine of the tenth-nearest record says how crowded the prompt's subject is.
_CROWD = 10


class SemanticRanker:
    """Any thread may call it, each with a `Store` of its own."""

    def __init__(self, index: VectorIndex) -> None:
        self._index = index
        self._lens = Lens(index.model)
        fitted = scoring.fitted()
        default = fitted[family(DEFAULT_MODEL)]
        borrowed = replace(default, bias=default.bias - self._lens.doubt)
        self._weights = fitted.get(family(index.model.name), borrowed)
        self._keyword_weights = fitted[scoring.KEYWORDS]

    def rank(self, store: Store, request: Request) -> Ranking:
        candidates = self.candidates(store, request)
        scores = [score(c.features, self._weights, self._keyword_weights) for c in candidates]
        return Ranking(1, scoring.hits(candidates, scores, self._weights, request))

    def candidates(self, store: Store, request: Request) -> list[Candidate]:
        self._index.catch_up(store)
        has_vectors = self._index.size(request.projects) > 0
        found: list[Candidate] = []
        for query in readings(request.text):
            if has_vectors and (text := self._text_to_embed(query)):
                vector = self._index.model.embed([text])[0]
                nearest = partial(self._index.nearest, request.projects, vector)
                found += self._with_cosines(gather(store, request, query, nearest), vector)
            else:
                found += gather(store, request, query)
        return found

    def _text_to_embed(self, query: Query) -> str:
        """Empty if the model cannot read the script, and would find all texts in it alike."""
        if self._lens.is_multilingual:
            request = f"{query.request} {query.english}".strip()
        elif query.english or glossary.is_latin(query.request):
            request = query.english or query.request
        else:
            request = ""
        return f"{glossary.explained(request)} {query.paste[:_PASTE_CHARACTERS]}".strip()

    def _with_cosines(self, candidates: list[Candidate], vector: Vectors) -> list[Candidate]:
        cosines: dict[int, list[float]] = {
            candidate.key: self._lens.cosines(rows, vector).tolist()
            for candidate in candidates
            if (rows := self._index.vectors(candidate.key)) is not None
        }
        wholes = sorted((own[WHOLE] for own in cosines.values()), reverse=True)
        crowd = max(wholes[_CROWD - 1], 0.0) if len(wholes) >= _CROWD else 0.0
        return [
            c._replace(features={**c.features, **_summary(cosines[c.key]), "crowd": crowd})
            if c.key in cosines
            else c
            for c in candidates
        ]


def family(model: str) -> str:
    """A model's name without its publisher or folder: its ONNX build shares its weights."""
    return model.replace("\\", "/").rstrip("/").rpartition("/")[2].lower()


def score(features: Mapping[str, float], weights: Weights, keywords: Weights) -> float:
    """A record that has no vectors yet is scored by its keywords."""
    return (weights if "whole" in features else keywords).score(features)


def _summary(cosines: list[float]) -> dict[str, float]:
    return {
        "whole": cosines[WHOLE],
        "topic": cosines[TOPIC],
        "best_part": max(cosines[HEAD:]),
        "best_three": sum(sorted(cosines)[-3:]) / 3,
    }
