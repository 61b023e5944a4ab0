"""Tier 2: ranking by keywords alone."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from mama.recall.ranking import Hit, Ranking, Request
from mama.store.keywords import KeywordIndex
from mama.store.terms import terms

if TYPE_CHECKING:
    from mama.store.store import Store


class KeywordRanker:
    def __init__(self, cause: str = "") -> None:
        self._cause = cause

    def rank(self, store: Store, request: Request) -> Ranking:
        index = KeywordIndex(store.db, request.projects)
        wanted = list(dict.fromkeys(terms(request.text[:2000])))[:40]
        counts = index.frequencies(wanted)
        weight = {t: math.log(1 + (index.size + 20) / (1 + n)) for t, n in counts.items()}
        hits = []
        for key, held in index.terms_of(index.best(counts, max(request.limit, 20))).items():
            shared = set(" ".join(held).split()) & set(wanted)
            coverage = sum(weight[term] for term in shared) / sum(weight.values())
            relevance = 1 / (1 + math.exp(2.5 - 6 * coverage))
            hits.append(Hit(key, relevance, relevance >= 0.5 and len(shared) > 1))
        hits.sort(key=lambda hit: (-hit.relevance, hit.key))
        return Ranking(2, hits[: request.limit], self._cause)
