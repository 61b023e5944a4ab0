"""Why a record is as it is: from its root causes to whatever stands in its place today."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mama.history import accesses
from mama.history.graph import Graph
from mama.records import Link, Record
from mama.store.store import Row
from mama.store.view import View
from mama.workspace import Workspace

# The newer record holds such a link, but whoever asks about the older one must hear of it.
_DISPUTED = {"contradicts": "contradicted_by", "debates": "debated_by"}


@dataclass(frozen=True)
class Step:
    record: Record
    # Each with its target, which may lie outside the chain.
    links: Sequence[tuple[Link, Record]]


@dataclass(frozen=True)
class Story:
    subject: Record  # The record that was asked about.
    steps: Sequence[Step]  # Root cause first.
    has_cycle: bool

    @property
    def chain(self) -> list[Record]:
        return [step.record for step in self.steps]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.subject.id, "chain": [record.to_dict() for record in self.chain]}


def why(workspace: Workspace, name: str) -> Story:
    """The story of the record with that id or topic. Asking counts as reading that record."""
    row = workspace.view.find(name)
    accesses.note(workspace, "shown", [(row.record, None)])
    return story_of(workspace.view, row)


def story_of(view: View, subject: Row) -> Story:
    graph = Graph(view)
    before = graph.ancestry([subject])
    after = _successors(view, subject)
    wanted = {row.key for row in (*before.rows, *after)}
    ordered = graph.ancestry([subject, *after]) if after else before
    standing: dict[int, Record] = {}

    def as_it_stands(row: Row) -> Record:
        if row.key not in standing:
            standing[row.key] = view.standing(row)
        return standing[row.key]

    def step(row: Row) -> Step:
        # Nearly every record has guessed dependencies: all of them would bury the chain.
        edges = (e for e in graph.edges(row) if row.key == subject.key or not e.link.inferred)
        links = [(e.link, as_it_stands(e.older)) for e in edges if view.is_visible(e.older)]
        for edge in graph.edges_to(row, tuple(_DISPUTED)) if row.key == subject.key else ():
            turned = replace(edge.link, type=_DISPUTED[edge.link.type], to=edge.newer.record.id)
            links.append((turned, as_it_stands(edge.newer)))
        return Step(as_it_stands(row), links)

    steps = [step(row) for row in ordered.rows if row.key in wanted and view.is_visible(row)]
    return Story(as_it_stands(subject), steps, bool(ordered.loops))


def _successors(view: View, subject: Row) -> list[Row]:
    lineage, rows, seen = view.lineage(subject), [subject], {subject.key}
    for row in rows:
        newer = [each for each in reversed(lineage.successors(row)) if each.key not in seen]
        seen.update(each.key for each in newer)
        rows.extend(newer)
    return rows[1:]
