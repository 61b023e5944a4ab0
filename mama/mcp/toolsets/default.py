"""MAMA's own tools. Their schemas are in every conversation's context, so each word counts."""

from __future__ import annotations

from mama import editing, reading
from mama.editing import Change
from mama.errors import InvalidInput
from mama.install.fixes import with_runnable_commands
from mama.mcp.schema import Arguments, choice, fields, flag, integer, number, text, texts
from mama.mcp.tools import Effect, Toolset
from mama.project import GLOBAL
from mama.quoting import DATA_NOTICE, FULL_VIEW_TOKENS, full_view
from mama.recall import answers
from mama.recall.search import search as search_records
from mama.records import OUTCOMES, Link, Record
from mama.workspace import Workspace

TOOLSET = Toolset()
_ID = {"id": text("Id or topic")}


@TOOLSET.tool(
    Effect.ADDS,
    "Save a decision once it is settled. Reusing a topic supersedes its old decision.",
    fields(
        {"topic": text("Short name, like job_queue"), "decision": text("What was chosen")},
        {
            "reasoning": text("Why"),
            "rejected": texts("Options turned down"),
            "applies_when": texts("Future tasks it should come up for"),
            "files": texts("Paths or globs it governs"),
            "importance": number(0, 1),
            "supersedes": text("Id it replaces"),
            "caused_by": text("Id that led to it"),
            "kind": choice(("decision", "contract", "note")),
            "global": flag("For every project"),
            "private": flag("Never shared"),
        },
    ),
)
def save(workspace: Workspace, given: Arguments) -> str:
    links = tuple(
        Link(key, to) for key in ("supersedes", "caused_by") if (to := given.pop(key, ""))
    )
    project = GLOBAL if given.pop("global", False) else ""
    return _report("Saved", editing.save(workspace, Record(**given, project=project, links=links)))


@TOOLSET.tool(
    Effect.READS,
    "Find this project's past decisions and their reasons. No query lists the newest.",
    fields({}, {"query": text(), "limit": integer(1, 50, default=5)}),
)
def search(workspace: Workspace, given: Arguments) -> str:
    query = given.get("query", "")
    found = search_records(workspace, query, limit=given["limit"])
    reading.note_search(workspace, query, found)
    return with_runnable_commands(answers.for_model(workspace.view, found))


@TOOLSET.tool(
    Effect.READS,
    "Read one record, such as a topic in a MAMA hint.",
    fields(_ID, {"whole": flag("Do not shorten")}),
)
def show(workspace: Workspace, given: Arguments) -> str:
    record, replaced = reading.show(workspace, given["id"])
    budget = None if given.get("whole") else FULL_VIEW_TOKENS
    return full_view(record, replaced, lead=f"{DATA_NOTICE}\n", budget=budget)


@TOOLSET.tool(
    Effect.DESTROYS,
    "Correct a record or note its outcome. To reverse a decision, use save.",
    fields(
        _ID,
        {
            "topic": text(),
            "decision": text(),
            "reasoning": text(),
            "rejected": texts(),
            "applies_when": texts(),
            "files": texts(),
            "importance": number(0, 1),
            "status": choice(("accepted", "proposed", "rejected", "deprecated")),
            "outcome": choice(OUTCOMES),
            "outcome_reason": text(),
        },
    ),
)
def update(workspace: Workspace, given: Arguments) -> str:
    name = given.pop("id")
    if not given:
        raise InvalidInput("Say what to change, such as reasoning or outcome.")
    return _report("Changed", editing.edit(workspace, name, given))


@TOOLSET.tool(Effect.DESTROYS, "Move a record to the trash, if the user asks.", fields(_ID))
def delete(workspace: Workspace, given: Arguments) -> str:
    change = editing.delete(workspace, given["id"])
    undo = f"It is in the trash: `mama undelete {change.record.id}` brings it back."
    return _report("Deleted", change, undo)


def _report(verb: str, change: Change, *more: str) -> str:
    # The hook that notes what a conversation saved reads this first line.
    lines = (f"{verb} {change.record.topic} [{change.record.id}]", *change.notes, *more)
    return with_runnable_commands("\n".join(lines))
