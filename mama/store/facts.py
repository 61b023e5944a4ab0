"""What a feature remembers about a project, such as muted topics or how far a sync got."""

from __future__ import annotations

import json
import sqlite3

TYPE_CHECKING = False  # Importing typing would slow SessionStart.
if TYPE_CHECKING:
    from typing import Any

_WHERE = "WHERE project = ? AND feature = ?"


class Facts:
    """Named JSON values. They are not searched or exported, so they hold no record's text."""

    def __init__(self, db: sqlite3.Connection, project: str, feature: str) -> None:
        self._db = db
        self._scope = (project, feature)

    def get(self, name: str, default: Any = None) -> Any:
        query = f"SELECT value FROM facts {_WHERE} AND name = ?"
        row = self._db.execute(query, (*self._scope, name)).fetchone()
        return json.loads(row[0]) if row else default

    def all(self) -> dict[str, Any]:
        rows = self._db.execute(f"SELECT name, value FROM facts {_WHERE}", self._scope)
        return {name: json.loads(value) for name, value in rows}

    def set(self, name: str, value: object) -> None:
        row = (*self._scope, name, json.dumps(value))
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", row)

    def remove(self, name: str) -> bool:
        query = f"DELETE FROM facts {_WHERE} AND name = ?"
        return self._db.execute(query, (*self._scope, name)).rowcount > 0
