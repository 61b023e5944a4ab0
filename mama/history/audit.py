"""Links that cannot be true. A save refuses them, but an import or a merge can bring them in."""

from __future__ import annotations

from dataclasses import dataclass

from mama.history.causes import TIME_BOUND
from mama.history.graph import Edge, Graph
from mama.records import created
from mama.store.view import View

_FAULTS = {"cycle": "which already follows from it", "backward_time": "which is newer than it"}


@dataclass(frozen=True)
class Problem:
    kind: str  # cycle or backward_time
    id: str
    link: str
    to: str
    message: str  # With the fix. It names records but quotes no text.


def problems(view: View) -> list[Problem]:
    rows = list(view.rows())
    graph = Graph(view, rows)
    backward = (
        edge
        for row in rows
        for edge in graph.causes(row)
        if edge.link.type in TIME_BOUND
        and view.is_visible(edge.older)
        and created(edge.older.record) > created(row.record)
    )
    return [
        *(_problem("cycle", edge) for edge in graph.ancestry(rows).loops),
        *(_problem("backward_time", edge) for edge in backward),
    ]


def _problem(kind: str, edge: Edge) -> Problem:
    newer, older = edge.newer.record, edge.older.record
    if older.superseded_by == newer.id:
        fix = f"mama edit {older.id} --status accepted"
    else:
        fix = f"mama edit {newer.id} --unlink {older.id}"
    message = (
        f"{newer.topic} [{newer.id}] has a {edge.link.type} link to {older.topic} [{older.id}], "
        f"{_FAULTS[kind]}. `{fix}` removes the link."
    )
    return Problem(kind, newer.id, edge.link.type, older.id, message)
