"""As much of the graph of stated links as a page can draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from mama.history import telling
from mama.history.graph import Edge, Graph
from mama.store.store import Row
from mama.store.view import View
from mama_daemon.viewer.browsing import Json, card

MAX_NODES = 80
MAX_EDGES = 240


def linked_records(view: View, around: str = "") -> Json:
    """The records nearest to one record or, with none, those linked to the newest."""
    graph = Graph(view)
    starts = [view.find(around)] if around else _newest_linked(view)
    found = list(islice(_spread(view, graph, starts), MAX_NODES + 1))
    nodes = {row.key: row for row in found[:MAX_NODES]}
    edges = [e for row in nodes.values() for e in _stated(view, graph, row) if e.older.key in nodes]
    while len(edges) > MAX_EDGES:
        farthest, _ = nodes.popitem()
        edges = [e for e in edges if farthest not in (e.older.key, e.newer.key)]
    return {
        "nodes": [{**card(view.standing(row)), "key": key} for key, row in nodes.items()],
        "edges": [
            {"newer": e.newer.key, "older": e.older.key, "relation": telling.relation(e.link)}
            for e in edges
        ],
        "cut": len(nodes) < len(found),
    }


def _spread(view: View, graph: Graph, starts: Iterable[Row]) -> Iterator[Row]:
    """Breadth first from each start, along links in both directions. Lone records are skipped."""
    seen: set[int] = set()
    for start in starts:
        if start.key in seen or not any(_neighbours(view, graph, start)):
            continue
        seen.add(start.key)
        yield start
        waiting = [start]
        for row in waiting:
            for other in _neighbours(view, graph, row):
                if other.key not in seen:
                    seen.add(other.key)
                    waiting.append(other)
                    yield other


def _neighbours(view: View, graph: Graph, row: Row) -> Iterator[Row]:
    """One at a time, as thousands of records may link to one."""
    yield from (edge.older for edge in _stated(view, graph, row))
    yield from (edge.newer for edge in graph.edges_to(row))


def _stated(view: View, graph: Graph, row: Row) -> list[Edge]:
    return [e for e in graph.edges(row) if not e.link.inferred and view.is_visible(e.older)]


def _newest_linked(view: View) -> Iterator[Row]:
    for row in view.rows():
        if row.record.superseded_by or any(not link.inferred for link in row.record.links):
            yield row
