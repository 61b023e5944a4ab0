import sqlite3
from contextlib import closing

import pytest

from mama.errors import InvalidInput
from mama.records import Link

NODE_MAMA = """
CREATE TABLE decisions (id, topic, decision, reasoning, confidence, outcome, failure_reason,
    supersedes, superseded_by, created_at, alternatives, status);
CREATE TABLE decision_edges (from_id, to_id, relationship, reason, approved_by_user);
CREATE TABLE checkpoints (id, timestamp, summary, open_files, next_steps);
INSERT INTO decisions VALUES
    ('d1', 'auth', 'Sessions', 'Simple', 0.5, 'FAILED', 'Sticky', NULL, NULL,
        1700000000, NULL, NULL),
    ('d2', 'auth', 'JWT', 'Stateless', 0.9, NULL, NULL, NULL, NULL,
        1710000000000, '["Keys"]', 'active'),
    ('d 3', 'cache', 'None', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Redis', 'stale'),
    ('d4', 'empty', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO decision_edges VALUES
    ('d2', 'd1', 'supersedes', 'Scale', 1), ('d 3', 'd2', 'supersedes', 'A guess', 0);
INSERT INTO checkpoints VALUES (1, 1710000000000, 'Half of auth', '["auth.py"]', 'Refresh tokens');
"""
CLAUDE_MEM = """
CREATE TABLE observations (id, project, type, title, narrative, text, facts, files_modified,
    created_at_epoch);
CREATE TABLE session_summaries (id, project, request, learned, next_steps, created_at_epoch);
INSERT INTO observations VALUES
    (1, 'shop', 'decision', 'Queue on Postgres', 'Fewer parts', NULL,
        '["It locks"]', '["q.py"]', 1),
    (2, 'shop', 'decision', NULL, NULL, 'Prices in cents', NULL, NULL, 2),
    (3, 'shop', 'sensitive', 'Salaries', 'Secret', NULL, NULL, NULL, 3),
    (4, 'blog', 'decision', 'Static pages', 'Cheap', NULL, NULL, NULL, 4);
INSERT INTO session_summaries VALUES (1, 'shop', 'Move the queue', 'It works', 'Load test', 5);
"""


def database(shop, script):
    path = shop.root / "theirs #1.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA journal_mode = WAL; {script}")
    return path


def test_the_node_mamas_decisions_come_in_with_their_history(shop):
    path = database(shop, NODE_MAMA)

    report = shop.load(path)

    old, new, stale = shop.get("d1"), shop.get("d2"), shop.get("cache")
    assert (report.format, report.imported, report.skipped) == ("node-mama", 4, 1)
    assert (old.superseded_by, old.outcome, old.outcome_reason) == ("d2", "failed", "Sticky")
    assert (old.created_at[:10], new.created_at[:10]) == ("2023-11-14", "2024-03-09")
    assert (new.status, new.importance, new.rejected) == ("accepted", 0.9, ("Keys",))
    assert new.links == (Link("supersedes", "d1", "Scale"),)
    assert (stale.status, stale.rejected, stale.links) == ("deprecated", ("Redis",), ())
    assert shop.get("half_of_auth").files == ("auth.py",)
    assert shop.load(path).unchanged == 4


def test_the_other_tools_files_are_left_exactly_as_they_were(shop):
    path = database(shop, NODE_MAMA)
    before = path.read_bytes()

    assert shop.load(path).imported == 4
    assert (list(shop.root.iterdir()), path.read_bytes()) == ([path], before)


def test_rows_that_a_running_tool_has_only_logged_come_in(shop):
    path = database(shop, "CREATE TABLE decisions (id, topic, decision);")
    with closing(sqlite3.connect(path, isolation_level=None)) as running:
        running.execute("INSERT INTO decisions VALUES ('d1', 'auth', 'JWT')")

        shop.load(path)

    assert shop.topics() == ["auth"]


def test_claude_mem_gives_this_projects_decisions_and_nothing_sensitive(shop):
    path = database(shop, CLAUDE_MEM)

    report = shop.load(path)

    queue = shop.get("queue_on_postgres")
    assert shop.topics() == ["move_the_queue", "prices_in_cents", "queue_on_postgres"]
    assert (report.format, report.skipped) == ("claude-mem", 2)
    assert (queue.reasoning, queue.files) == ("Fewer parts\n\n- It locks", ("q.py",))
    assert shop.get("move_the_queue").kind == "checkpoint"
    assert shop.load(path).unchanged == 3


def test_an_unknown_or_damaged_database_is_refused(shop):
    path = database(shop, "CREATE TABLE songs (title);")
    with pytest.raises(InvalidInput, match="neither"):
        shop.load(path)
    with pytest.raises(InvalidInput, match="cannot be read"):
        shop.load(path, path.read_bytes()[:200])


def test_claude_codes_memory_folder_comes_in(shop, other_shop):
    other_shop.write("memory/MEMORY.md", "# Memory\n\n- [Tests](tests.md) — no mocks\n")
    other_shop.write(
        "memory/tests.md",
        "---\nname: Real database\ndescription: No mocks\ntype: feedback\n---\n"
        "Test on Postgres.\n\n**Why:** A mock hid a fault.\n**How to apply:** Any query.\n",
    )
    other_shop.write("memory/me.md", "---\nname: role\nmetadata:\n  type: user\n---\nNew to Go.\n")
    other_shop.write("memory/old.md", "# Notes\n\n## Prices\n\nIn cents.\n\n## Prices\n\nNo VAT.\n")

    report = shop.load(other_shop.root / "memory")

    rule = shop.get("real_database")
    assert report.format == "claude-memory"
    assert shop.topics() == ["prices", "prices", "real_database", "role"]
    assert (rule.decision, rule.reasoning) == ("Test on Postgres.", "A mock hid a fault.")
    assert (rule.applies_when, rule.source) == (("Any query.",), "tests.md")
    assert (shop.get("role").private, rule.private) == (True, False)
    assert shop.load(other_shop.root / "memory/MEMORY.md").unchanged == 4


def test_claude_md_gives_a_note_for_each_section(shop):
    shop.load("CLAUDE.local.md", "# Style\n\nTabs.\n\n```sh\n# not a heading\n```\n")

    assert shop.topics() == ["style"]
    assert (shop.get("style").kind, shop.get("style").private) == ("note", True)
