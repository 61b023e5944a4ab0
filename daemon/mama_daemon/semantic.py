"""Tier 1: ranking by meaning and keywords together."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from mama.recall import glossary, query, scoring
from mama.recall.evidence import Evidence
from mama.recall.passages import HEAD, TOPIC, WHOLE
from mama.recall.query import Query
from mama.recall.ranking import Ranking, Request
from mama.recall.scoring import Candidate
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

    def rank(self, store: Store, request: Request) -> Ranking:
        fitted = scoring.fitted()
        weights = fitted.get(family(self._index.model.name)) or fitted[family(DEFAULT_MODEL)]
        candidates = self.candidates(store, request)
        scores = [score(c.features, weights, fitted[scoring.KEYWORDS]) for c in candidates]
        return Ranking(1, scoring.hits(candidates, scores, weights, request))

    def candidates(self, store: Store, request: Request) -> list[Candidate]:
        self._index.catch_up(store)
        asked = query.read(request.text)
        evidence = Evidence(store, request, asked)
        text = self._text_to_embed(asked)
        if not (text and evidence.size):
            return evidence.candidates()
        vector = self._index.model.embed([text])[0]
        found = evidence.candidates(lambda n: self._index.nearest(request.projects, vector, n))
        meanings = self._meanings([candidate.key for candidate in found], vector)
        return [c._replace(features={**c.features, **meanings.get(c.key, {})}) for c in found]

    def _text_to_embed(self, asked: Query) -> str:
        """Empty if the model cannot read the prompt: it finds all texts in a strange script alike."""
        if self._lens.is_multilingual:
            request = f"{asked.request} {asked.english}".strip()
        elif asked.english or glossary.is_latin(asked.request):
            request = asked.english or asked.request
        else:
            request = ""
        return f"{glossary.explained(request)} {asked.paste[:_PASTE_CHARACTERS]}".strip()

    def _meanings(self, keys: list[int], vector: Vectors) -> dict[int, dict[str, float]]:
        """The features of those records that have been embedded."""
        rows = {key: own for key in keys if (own := self._index.vectors(key)) is not None}
        if not rows:
            return {}
        flat = iter(self._lens.cosines(np.concatenate(list(rows.values())), vector).tolist())
        cosines = {key: [next(flat) for _ in own] for key, own in rows.items()}
        nearest = sorted((own[WHOLE] for own in cosines.values()), reverse=True)
        crowd = max(nearest[_CROWD - 1], 0.0) if len(nearest) >= _CROWD else 0.0
        return {
            key: {
                "whole": own[WHOLE],
                "topic": own[TOPIC],
                "head": own[HEAD],
                "best_part": max(own[HEAD:]),
                "best_any": max(own),
                "two_parts": sum(sorted(own)[-3:]) / 3,
                "crowd": crowd,
            }
            for key, own in cosines.items()
        }


def family(model: str) -> str:
    """A model's name without its publisher or folder: its ONNX build shares its weights."""
    return model.replace("\\", "/").rstrip("/").rpartition("/")[2].lower()


def score(
    features: Mapping[str, float], weights: scoring.Weights, keywords: scoring.Weights
) -> float:
    """A record that has no vectors yet is scored by its keywords."""
    return (weights if "whole" in features else keywords).score(features)
