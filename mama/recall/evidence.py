"""What the words that a prompt shares with a record say about it. Both tiers read this."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from mama.recall import glossary, wording
from mama.recall.query import Query
from mama.recall.ranking import Request
from mama.recall.scoring import Candidate
from mama.records import RULING_KINDS
from mama.store.keywords import PREFIX, KeywordIndex, RecordTerms
from mama.store.terms import is_unspaced, terms

if TYPE_CHECKING:
    from mama.store.store import Store

# Gives the keys of the best records by some measure, as many as asked for.
Finder = Callable[[int], Sequence[int]]

POOL = 20
_WIDER_POOL = 200
_MAX_TYPED = 48
_MAX_PASTED = 40
_MAX_RELATED = 40
# All of a paste's terms together count as much as this many typed ones.
_PASTE_WORTH = 6
# A long record is judged by its best stretch of this many characters, so it cannot match everything.
_STRETCH = 2000
_USUAL_LENGTH = 60
# A search of up to this many words is a look-up: holding them all is a match.
_LOOKUP_WORDS = 4
# Whoever searches wants a record, however they word it.
_SEARCH_INTENT = 0.5


class Evidence:
    def __init__(self, store: Store, request: Request, query: Query) -> None:
        self._store = store
        self._request = request
        self._index = KeywordIndex(store.db, request.projects)
        self.size = self._index.size
        self._lookup = _lookup_terms(query.request) if request.explicit else []
        shares = _shares(query, self._lookup)
        related = _related_terms(shares)
        self._counts = self._index.frequencies([*shares, *related])
        self._weights = {term: share * self._rarity(term) for term, share in shares.items()}
        self._related = {term: self._rarity(term) for term in related if self._counts[term]}
        self._prefixes = [term for term in shares if term.endswith(PREFIX)]
        self._shares = shares
        typed = terms(query.english or query.request)
        self._pairs = {f" {a} {b} " for a, b in zip(typed, typed[1:])}
        intent = wording.intent(query.english or query.request)
        total = sum(self._weights.values())
        unknown = sum(weight for term, weight in self._weights.items() if not self._counts[term])
        self._total = total
        self._about_prompt = {
            "intent": max(intent, _SEARCH_INTENT) if request.explicit else intent,
            "prompt_weight": math.log1p(total),
            "unknown_words": unknown / (total + 0.5),
            "store_size": math.log(self.size + 2),
            "big_store": math.log1p(self.size / 100),
            "pasted": float(bool(query.paste)),
        }

    def candidates(self, *finders: Finder) -> list[Candidate]:
        """The records that keywords or any other finder put first, each with its features."""
        finders = (lambda limit: self._index.best(self._counts, limit), *finders)
        wanted = max(POOL, self._request.limit)
        found = self._describe(key for find in finders for key in find(wanted))
        rulings = sum(is_ruling for _, is_ruling in found.values())
        if rulings < len(found) / 2 and len(found) >= wanted:
            # Notes and conversations fill the pool: look further for the decisions behind them.
            for find in finders:
                wider = self._describe(find(_WIDER_POOL))
                found.update([item for item in wider.items() if item[1][1]][:POOL])
        return [
            Candidate(key, *found[key], self._features(held), self._floor(held))
            for key, held in self._index.terms_of(found).items()
        ]

    def _describe(self, keys: Iterable[int]) -> dict[int, tuple[str, bool]]:
        """The topic of each record and whether it is a ruling, in the order given."""
        order = list(dict.fromkeys(keys))
        listed = ", ".join(str(int(key)) for key in order)
        rows = self._store.db.execute(
            f"SELECT key, topic, kind FROM records WHERE key IN ({listed})"
        )
        known = {key: (topic, kind in RULING_KINDS) for key, topic, kind in rows}
        return {key: known[key] for key in order if key in known}

    def _rarity(self, term: str) -> float:
        """From 0 to 1: how rare the term is both in these projects and in everyday prompts."""
        # A young store says little about rarity, so it is taken to have ten records more.
        records = min(self.size, 2000) + 10
        here = math.log(records / max(self._counts[term], 1)) / math.log(records)
        return here * wording.rarity(term)

    def _features(self, held: RecordTerms) -> dict[str, float]:
        topic = held.topic.split()
        in_topic = self._matches(topic)
        text = (
            max(_stretches(f"{held.decision} {held.reasoning}"), key=self._worth_of)
            if len(held.decision) + len(held.reasoning) > _STRETCH
            else f"{held.decision} {held.reasoning}"
        )
        words = text.split()
        counts = self._matches(words + 3 * topic)
        length = len(words) + 3 * len(topic)
        damping = 0.6 + 0.6 * length / _USUAL_LENGTH
        weights = self._weights
        bm25 = sum(weights[t] * 2.2 * n / (n + damping) for t, n in counts.items())
        in_decision = self._matches(held.decision[:_STRETCH].split()[:40] + topic)
        related = [self._related[t] for t in self._related.keys() & {*words, *topic}]
        padded = f" {held.topic} {text} "
        return {
            **self._about_prompt,
            "keywords": math.log1p(bm25),
            "coverage": sum(weights[t] for t in counts) / (self._total + 0.5),
            "topic_words": sum(weights[t] for t in in_topic),
            "topic_coverage": sum(self._shares[t] for t in in_topic) / (len(set(topic)) + 0.5),
            "decision_words": math.log1p(sum(weights[t] for t in in_decision)),
            "rarest_word": max((weights[t] for t in counts), default=0.0),
            "shared_words": math.log1p(sum(self._shares[t] for t in counts)),
            "shared_phrase": float(any(pair in padded for pair in self._pairs)),
            "related_words": math.log1p(sum(related)),
            "length": math.log1p(length),
        }

    def _matches(self, words: Sequence[str]) -> Counter[str]:
        """How often the words hold each of the query's terms."""
        counts = Counter(word for word in words if word in self._weights)
        for prefix in self._prefixes:
            if count := sum(word.startswith(prefix[:-1]) for word in words):
                counts[prefix] = count
        return counts

    def _worth_of(self, text: str) -> float:
        return sum(self._weights[term] for term in self._matches(text.split()))

    def _floor(self, held: RecordTerms) -> float:
        """The least relevance of a record that holds all of a look-up, close together."""
        if not self._lookup:
            return 0.0
        for floor, text in ((0.85, ""), (0.75, held.decision), (0.7, held.reasoning)):
            for stretch in _stretches(text):
                found = self._matches(f"{held.topic} {stretch}".split())
                if all(term in found for term in self._lookup):
                    return floor
        return 0.0


def _lookup_terms(search: str) -> list[str]:
    """The terms of a short search. `auth` finds `authentication`, and one ideograph its words."""
    if len(search.split()) > _LOOKUP_WORDS:
        return []
    return [
        term + PREFIX if (len(term) == 1 if is_unspaced(term) else _may_go_on(term)) else term
        for term in dict.fromkeys(terms(search))
    ][:_MAX_TYPED]


def _may_go_on(term: str) -> bool:
    return len(term) >= 4 and term.isalpha()


def _shares(query: Query, lookup: Sequence[str]) -> dict[str, float]:
    """The query's terms, each with how much of a typed word it counts for."""
    typed = lookup or terms(query.request)
    if query.english and not lookup:
        typed = [term for term in typed if not glossary.is_function_word(term)]
    typed = list(dict.fromkeys([*typed, *terms(query.english)]))
    if len(typed) > _MAX_TYPED:
        typed = typed[: _MAX_TYPED // 2] + typed[-_MAX_TYPED // 2 :]
    # Pairs of ideographs overlap, so each is half a word.
    shares = {term: 0.5 if is_unspaced(term) else 1.0 for term in typed}
    pasted = [term for term in dict.fromkeys(terms(query.paste)) if term not in shares]
    pasted = sorted(pasted, key=wording.rarity, reverse=True)[:_MAX_PASTED]
    shares.update((term, min(0.5, _PASTE_WORTH / len(pasted))) for term in pasted)
    return shares


def _related_terms(shares: dict[str, float]) -> list[str]:
    """What the tools that the prompt names are for, and their rivals."""
    named = [term.rstrip(PREFIX) for term, share in shares.items() if share == 1]
    related = terms(" ".join(glossary.purposes(named)))
    related += (rival for term in named for rival in glossary.rivals(term))
    return [term for term in dict.fromkeys(related) if term not in shares][:_MAX_RELATED]


def _stretches(text: str) -> Iterator[str]:
    """Overlapping pieces of a long text. A cut term at an edge is whole in the next piece."""
    for start in range(0, max(len(text) - _STRETCH // 2, 1), _STRETCH // 2):
        yield text[start : start + _STRETCH]
