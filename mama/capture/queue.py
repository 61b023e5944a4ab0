"""The captures that wait for review. SessionStart counts them, so this imports nothing heavy."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing typing would slow SessionStart.
if TYPE_CHECKING:
    import sqlite3

    from mama.store.store import Row
    from mama.store.view import View

MAX_WAITING = 50

_WAITING = """project = ? AND state = 'live' AND kind = 'decision' AND status = 'unconfirmed'
    AND NOT EXISTS (SELECT 1 FROM links
        WHERE links.project = records.project AND to_id = records.id AND type = 'supersedes')"""


def unconfirmed(view: View) -> list[Row]:
    """Newest first."""
    rows = view.store.rows(f"{_WAITING} ORDER BY created DESC, key DESC", view.project.id)
    return [row for row in rows if view.is_visible(row)]


def count_waiting(db: sqlite3.Connection, project: str) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM records WHERE {_WAITING}", (project,)).fetchone()[0]
    )
