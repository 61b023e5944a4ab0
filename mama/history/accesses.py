"""The log of which records were teased or read. It holds no prompt or query."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from mama.errors import StoreError
from mama.history.occasions import branch_of
from mama.records import Record
from mama.workspace import Workspace

MAX_KEPT = 20_000  # For each project.
_PATIENCE_MS = 100


class Teased(NamedTuple):
    record: Record
    at: float
    relevance: float | None


def note(
    workspace: Workspace,
    how: str,
    reads: Iterable[tuple[Record, float | None]],
    conversation: str = "",
) -> None:
    """Log records, each with its relevance, as `teased`, `searched` or `shown`."""
    db, project = workspace.store.db, workspace.project
    shared = (project.id, time.time(), how, conversation, branch_of(project))
    rows = [(*shared, relevance, record.project, record.id) for record, relevance in reads]
    if not rows:
        return
    (usual,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
    # Reading must not wait for a busy database, nor fail on a full or read-only one.
    with suppress(StoreError), workspace.store.transaction():
        db.executemany(
            "INSERT INTO accesses (project, at, how, conversation, branch, relevance, record) "
            "SELECT ?, ?, ?, ?, ?, ?, key FROM records WHERE project = ? AND id = ?",
            rows,
        )
    db.execute(f"PRAGMA busy_timeout = {usual}")


def latest_teased(workspace: Workspace, limit: int) -> list[Teased]:
    """The hints that were given lately, newest first."""
    view = workspace.view
    logged = view.store.db.execute(
        "SELECT record, at, relevance FROM accesses WHERE project = ? AND how = 'teased' "
        "ORDER BY at DESC LIMIT ?",
        (view.project.id, limit),
    ).fetchall()
    rows = view.store.live_rows({key for key, _, _ in logged})
    records = {key: view.standing(row) for key, row in rows.items() if view.is_visible(row)}
    return [Teased(records[key], at, relevance) for key, at, relevance in logged if key in records]


def trim(workspace: Workspace, keep: int = MAX_KEPT) -> None:
    """Forget the oldest reads, but never a record's last one: its tier rests on that."""
    db, project = workspace.store.db, workspace.project.id
    query = "SELECT at FROM accesses WHERE project = ? ORDER BY at DESC LIMIT 1 OFFSET ?"
    if newest_surplus := db.execute(query, (project, keep)).fetchone():
        with workspace.store.transaction():
            db.execute(
                "DELETE FROM accesses WHERE project = ? AND at <= ? AND at < "
                "(SELECT max(at) FROM accesses AS others WHERE others.record = accesses.record)",
                (project, *newest_surplus),
            )
