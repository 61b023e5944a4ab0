"""History's share of a project's background work."""

from __future__ import annotations

from mama.workspace import Workspace


def run(workspace: Workspace) -> None:
    """Prune what has expired, and mine the access log."""
