import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mama.errors import StoreError
from mama.store import backups, recovery, schema
from tests.sandbox import NO_MODEL


def topics(memory):
    return sorted(record.topic for record in memory.list())


def failures(done):
    return {c["name"]: c["detail"] for c in json.loads(done.stdout)["checks"] if not c["ok"]}


def test_restoring_a_backup_can_itself_be_undone(box):
    box.memory.save("first", "Run the job queue on RQ")
    backup = box.json("backup")["path"]
    box.memory.save("second", "Cache pages in Valkey")

    previous = box.json("restore", backup)["previous"]
    assert topics(box.memory) == ["first"]

    box.json("restore", previous)
    assert topics(box.memory) == ["first", "second"]


def test_a_file_that_is_no_backup_is_refused_and_changes_nothing(box, tmp_path):
    box.memory.save("first", "One")
    (tmp_path / "notes.txt").write_text("not a database " * 100)

    done = box.run("restore", tmp_path / "notes.txt")

    assert done.returncode == 1 and "not a whole backup" in done.stderr
    assert topics(box.memory) == ["first"]


def test_backups_are_daily_and_rotate_apart_from_other_kinds(workspace, box):
    for number in range(3):
        box.memory.save(f"topic_{number}", "A decision")
    [daily] = backups.existing(box.home)

    for _ in range(backups.KEPT + 3):
        backups.create(workspace.store.db, box.home, "manual")
    assert len(backups.existing(box.home)) == backups.KEPT + 1

    os.utime(daily, (0, 0))
    box.memory.save("next_day", "A decision")
    assert len(backups.existing(box.home, "daily")) == 2


@pytest.mark.parametrize("harm", ["cut in half", "emptied", "overwritten"])
def test_a_damaged_database_is_named_kept_and_recovered_from(tier2, harm):
    tier2.memory.save("job_queue", "Run the job queue on RQ")
    for number in range(40):
        tier2.memory.save(f"later_{number}", "Saved after the backup " * 100)
    database = Path(tier2.home.database)
    whole = database.read_bytes()
    damaged = {"cut in half": whole[: len(whole) // 2], "emptied": b"", "overwritten": b"x" * 9999}
    database.write_bytes(damaged[harm])

    listed = tier2.run("list")
    assert listed.returncode == 1 and "`mama doctor --fix`" in listed.stderr
    assert "damaged" in tier2.prompt("change the job queue").user
    assert tier2.prompt("change the job queue").stdout == ""
    assert database.read_bytes() == damaged[harm]

    assert "database" not in failures(tier2.run("doctor", "--fix", "--json"))

    [aside] = database.parent.glob("decisions.damaged-*.db")
    assert aside.read_bytes() == damaged[harm]
    assert "job_queue" in topics(tier2.memory)
    assert (len(topics(tier2.memory)) > 1) == (harm == "cut in half")
    assert recovery.damage(database) == ""


def test_a_newer_format_is_refused_and_left_alone(tier2):
    tier2.memory.save("first", "One")
    backup = tier2.json("backup")["path"]
    with closing(sqlite3.connect(tier2.home.database)) as db:
        db.execute("PRAGMA user_version = 99")
    before = Path(tier2.home.database).read_bytes()

    for args in (["save", "a", "b"], ["restore", backup], ["doctor", "--fix"]):
        done = tier2.run(*args)
        assert done.returncode == 1 and "newer MAMA" in done.stdout + done.stderr
    assert Path(tier2.home.database).read_bytes() == before


def test_a_migration_is_backed_up_first_and_happens_whole_or_not_at_all(box, monkeypatch):
    box.memory.save("first", "One")
    today = list(schema.MIGRATIONS)

    def fails_midway(db):
        db.execute("DELETE FROM records")
        db.execute("SELECT nothing FROM nowhere")

    monkeypatch.setattr(schema, "MIGRATIONS", [*today, fails_midway])
    with pytest.raises(StoreError):
        box.memory.list()
    monkeypatch.setattr(schema, "MIGRATIONS", [*today, lambda db: db.execute("CREATE TABLE t (a)")])

    assert topics(box.memory) == ["first"]
    assert len(backups.existing(box.home, "migration")) == 2


def test_the_doctor_really_uses_mama_and_leaves_no_record_behind(warm):
    report = warm.json("doctor")

    details = {check["name"]: check["detail"] for check in report["checks"]}
    assert report["ok"] and details["hook"].startswith("MAMA T1: ")
    assert "mama-doctor" not in [project["id"] for project in warm.json("project")["projects"]]


def test_the_doctor_names_each_failure_and_fixes_the_safe_ones(tier2):
    tier2.memory.save("first", "One")
    os.chmod(tier2.home.database, 0o644)
    Path(tier2.home.config).write_text("{")
    with closing(sqlite3.connect(tier2.home.database)) as db:
        db.execute(
            "CREATE TRIGGER no BEFORE INSERT ON records BEGIN SELECT raise(ABORT, 'no'); END"
        )

    before, after = (failures(tier2.run("doctor", "--json", *flag)) for flag in ([], ["--fix"]))

    assert set(before) == {"permissions", "settings", "daemon", "embed", "save"}
    assert NO_MODEL in before["daemon"] and "not valid JSON" in before["settings"]
    assert set(after) == set(before) - {"permissions"}


def test_the_draft_of_a_killed_backup_goes_with_a_later_backup(workspace):
    first = backups.create(workspace.store.db, workspace.home, "manual")
    abandoned, in_progress = (first.with_name(f"{name}.db.1.tmp") for name in ("old", "new"))
    for draft in (abandoned, in_progress):
        draft.write_text("half a backup")
    os.utime(abandoned, (0, 0))

    backups.create(workspace.store.db, workspace.home, "manual")

    assert (abandoned.exists(), in_progress.exists()) == (False, True)
