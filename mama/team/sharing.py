"""What the rest of MAMA asks of sharing."""

from __future__ import annotations

from mama.store.store import Row
from mama.workspace import Workspace


def check_changeable(workspace: Workspace, row: Row) -> None:
    """Refuse to edit or delete a record that only its file can change."""


def publish(workspace: Workspace) -> list[str]:
    """Write what has just changed to the shared folder. Returns notes for the user."""
    return []


def keep_up(workspace: Workspace) -> None:
    """Follow the ADR folder and the team store, in the background."""
