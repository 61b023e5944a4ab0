"""Tier 1: ranking by meaning and keywords together."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from mama.recall.keyword_ranker import KeywordRanker
from mama.recall.ranking import Hit, Ranking, Request

if TYPE_CHECKING:
    from mama.store.store import Store
    from mama_daemon.index import VectorIndex


class SemanticRanker:
    def __init__(self, index: VectorIndex) -> None:
        self._index = index

    def rank(self, store: Store, request: Request) -> Ranking:
        self._index.catch_up(store)
        by_keywords = {hit.key: hit for hit in KeywordRanker().rank(store, request).hits}
        vector = self._index.model.embed([request.text[:1000]])[0]
        hits = []
        for key in {*self._index.nearest(request.projects, vector, 20), *by_keywords}:
            rows = self._index.vectors(key)
            if rows is None:
                hits += [by_keywords[key]] if key in by_keywords else []
                continue
            words = by_keywords[key].relevance if key in by_keywords else 0.0
            relevance = 1 / (1 + math.exp(5.5 - 10 * float((rows @ vector).max()) - 3 * words))
            hits.append(Hit(key, relevance, relevance >= 0.5))
        hits.sort(key=lambda hit: (-hit.relevance, hit.key))
        return Ranking(1, hits[: request.limit])
