"""A copy of the store's table of contents, which tells what changed since the last look."""

from __future__ import annotations

import sys
from typing import NamedTuple

from mama.store.store import Store

_SELECT = "SELECT key, seq, project, digest, state FROM records"


class Entry(NamedTuple):
    seq: int
    project: str
    digest: str
    state: str


class Change(NamedTuple):
    key: int
    before: Entry | None
    after: Entry | None


class Mirror:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self._newest: dict[int, Entry] = {}

    def follow(self, store: Store, *, compare_all: bool = False) -> list[Change]:
        """Catch up, and return the changes, oldest first. With none, it costs one indexed query."""
        if not compare_all and _read(store, "ORDER BY seq DESC LIMIT 1") == self._newest:
            return []
        seen = max((entry.seq for entry in self._newest.values()), default=0)
        if not compare_all and self._has_same_past(store, seen):
            rows, changes = _read(store, "WHERE seq > ? ORDER BY seq", seen), []
        else:
            rows = _read(store, "ORDER BY seq")
            gone = self.entries.keys() - rows.keys()
            changes = [Change(key, self.entries.pop(key), None) for key in gone]
        for key, entry in rows.items():
            if entry != (before := self.entries.get(key)):
                changes.append(Change(key, before, entry))
        self.entries.update(rows)
        self._newest = {key: rows[key]} if rows else {}
        return changes

    def _has_same_past(self, store: Store, seen: int) -> bool:
        """False after a restore from a backup, even if later writes have passed `seen` again."""
        older = _read(store, "WHERE seq <= ? ORDER BY seq DESC LIMIT 1", seen)
        [last_key] = store.db.execute("SELECT coalesce(max(key), 0) FROM records").fetchone()
        return (
            store.version() > seen
            and last_key >= max(self.entries, default=0)
            and any(self.entries.get(key) == entry for key, entry in older.items())
        )


def _read(store: Store, clauses: str, *values: int) -> dict[int, Entry]:
    return {
        key: Entry(seq, sys.intern(project), digest, sys.intern(state))
        for key, seq, project, digest, state in store.db.execute(f"{_SELECT} {clauses}", values)
    }
