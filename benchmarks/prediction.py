"""Are planted habits found, do random logs yield none, and does priming beat "most recent"?

    python benchmarks/prediction.py [--logs N] [--json]

The logs are simulated: 90 days of weekday sittings over 60 records of very unequal popularity.
They show that the mining is sound, not how regular real work is.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from mama.history import mining, occasions
from mama.history.mining import Read
from mama.history.patterns import MAX_PRIMED

DAYS = 90
RECORDS = 60
BRANCHES = ("main", "billing", "search", "mobile")
FIRST_MONDAY = datetime(2025, 1, 6)
# Priming is scored on the days from this one on, knowing only the days before each.
FIRST_SCORED_DAY = 60

Habit = tuple[str, str, int]  # A pattern's kind, occasion and key.


@dataclass(frozen=True)
class Log:
    sittings: list[list[Read]]
    planted: list[Habit]

    def reads(self, before: float = float("inf")) -> list[Read]:
        return [read for sitting in self.sittings for read in sitting if read.at < before]


def simulate(seed: int, regularity: float = 0.0, *, bursts: bool = False) -> Log:
    """Each habit is kept with the chance `regularity`. With `bursts`, each day has a hot record."""
    rng = random.Random(seed)
    keys = list(range(1, RECORDS + 1))
    popularity = [1 / key for key in keys]
    first, *habitual = rng.sample(keys[10:], 5)
    occasion = (
        ("sequential", str(first)),
        ("conditional", "billing"),
        ("periodic", "Friday"),
        ("periodic", "evening"),
    )
    planted = [(*when, key) for when, key in zip(occasion, habitual)] if regularity else []
    sequel, *by_occasion = planted or [("", "", 0)]
    sittings = []
    for day, starts in _working_days(rng):
        hot = [rng.choice(keys)] * bursts
        # A habit of the calendar is kept or skipped for the whole day.
        kept_today = [h for h in by_occasion if h[0] == "periodic" and rng.random() < regularity]
        for at in starts:
            branch = rng.choice(BRANCHES)
            kept = [h for h in by_occasion if h[0] == "conditional" and rng.random() < regularity]
            holding = occasions.holding(at, branch, None)
            read = rng.choices(keys, popularity, k=rng.randint(1, 5)) + hot
            read += [key for *when, key in kept + kept_today if tuple(when) in holding]
            read += [first] * (bool(planted) and rng.random() < 0.15)
            rng.shuffle(read)
            if first in read and rng.random() < regularity:
                read.insert(read.index(first) + rng.randint(1, 2), sequel[2])
            conversation = f"{day}-{at}"
            sittings.append(
                [Read(at + 120 * step, key, branch, conversation) for step, key in enumerate(read)]
            )
    return Log(sittings, planted)


def _working_days(rng: random.Random) -> Iterator[tuple[int, list[float]]]:
    for day in range(DAYS):
        if day % 7 < 5:
            hours = sorted(rng.sample((8, 10, 13, 15, 19, 21), rng.randint(1, 4)))
            yield day, [(FIRST_MONDAY + timedelta(day, hours=h)).timestamp() for h in hours]


def found(log: Log) -> set[Habit]:
    return {(p.kind, p.occasion, p.key) for p in mining.mine(log.reads())}


def detection(logs: int, regularity: float) -> dict[str, float]:
    hits: Counter[str] = Counter()
    for seed in range(logs):
        log = simulate(seed, regularity)
        patterns = found(log)
        for name, habit in zip(("sequence", "branch", "weekday", "time of day"), log.planted):
            hits[name] += habit in patterns
        hits["others per log"] += len(patterns - set(log.planted))
    return {name: count / logs for name, count in hits.items()}


def false_alarms(logs: int, *, bursts: bool) -> dict[str, float]:
    counts = [len(found(simulate(seed, bursts=bursts))) for seed in range(logs)]
    return {"logs with any": sum(map(bool, counts)) / logs, "per log": sum(counts) / logs}


def priming(logs: int, regularity: float) -> dict[str, float]:
    """The share of offers that the sitting went on to read. Rivals make as many, at those times."""
    tally: Counter[str] = Counter()
    start = (FIRST_MONDAY + timedelta(FIRST_SCORED_DAY)).timestamp()
    for seed in range(logs):
        log = simulate(seed, regularity)
        for sitting in (each for each in log.sittings if each[0].at >= start):
            now, past = sitting[0], log.reads(before=sitting[0].at)
            holding = occasions.holding(now.at, now.branch, past[-1].key)
            due = mining.due(mining.mine(past), holding)
            offers = list(dict.fromkeys(pattern.key for pattern in due))[:MAX_PRIMED]
            rivals = {
                "priming": offers,
                "most recent": list(dict.fromkeys(read.key for read in reversed(past))),
                "most read": [key for key, _ in Counter(r.key for r in past).most_common()],
            }
            needed = {read.key for read in sitting}
            tally.update({n: len(needed & set(keys[: len(offers)])) for n, keys in rivals.items()})
            tally.update(sittings=1, spoke=bool(offers), offers=len(offers))
    right = {n: tally[n] / tally["offers"] for n in rivals} if tally["offers"] else {}
    return {"speaks": tally["spoke"] / tally["sittings"], **right}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--logs", type=int, default=200, help="logs for each figure")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    logs, replayed = arguments.logs, max(arguments.logs // 5, 1)
    results = {
        **{f"found, habits kept {r:.0%}": detection(logs, r) for r in (0.9, 0.7, 0.5)},
        "patterns in random logs": false_alarms(logs, bursts=False),
        "patterns in random logs with a hot record each day": false_alarms(logs, bursts=True),
        **{f"offers read, habits kept {r:.0%}": priming(replayed, r) for r in (0.9, 0.7, 0.0)},
    }
    if arguments.json:
        print(json.dumps(results, indent=2))
        return
    for title, figures in results.items():
        print(f"{title}: " + ", ".join(f"{name} {value:.2f}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
