"""The log of which records were teased or read. It holds no prompt or query."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress

from mama.errors import StoreError
from mama.records import Record
from mama.workspace import Workspace

_PATIENCE_MS = 100


def note(
    workspace: Workspace,
    how: str,
    reads: Iterable[tuple[Record, float | None]],
    conversation: str = "",
) -> None:
    """Log records, each with its relevance, as `teased`, `searched` or `shown`."""
    db, project = workspace.store.db, workspace.project
    shared = (project.id, time.time(), how, conversation, ascii(project.checkout.branch)[1:-1])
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
