import json

ADR = "# 1. Job queue\n\n## Status\n\nAccepted\n\n## Decision\n\nKeep jobs in Postgres, café.\n"


def test_a_repositorys_adrs_come_in_and_go_out(tier2):
    (tier2.project / "docs/adr").mkdir(parents=True)
    (tier2.project / "docs/adr/0001-queue.md").write_text(ADR, "utf-8")
    (tier2.project / "docs/adr/template.md").write_text(ADR, "utf-8")
    tier2.env.update(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")

    planned = tier2.json("import", ".", "--dry-run")
    done = tier2.run("import", "docs/adr")
    (line,) = tier2.run("export").stdout.splitlines()
    written = tier2.json("export", "--format", "madr", "--output", "out")

    assert (planned["imported"], planned["skipped"]) == (1, 1)
    assert done.stdout == "Imported 1 record (adr): 0 updated, 0 unchanged, 1 skipped.\n"
    assert done.stderr == "mama: Skipped: docs/adr/template.md: It is a template.\n"
    assert json.loads(line)["decision"] == "Keep jobs in Postgres, café."
    assert written == {"exported": len(list((tier2.project / "out").iterdir()))} == {"exported": 1}


def test_an_import_fails_only_if_nothing_could_be_read(tier2):
    (tier2.project / "some.jsonl").write_text('{"topic": "a", "decision": "b"}\n{"cut')
    (tier2.project / "none.jsonl").write_text('{"cut')

    some, none = tier2.run("import", "some.jsonl"), tier2.run("import", "none.jsonl")

    assert (some.returncode, none.returncode) == (0, 1)
    assert "some.jsonl, line 2" in some.stderr
    assert "Nothing in none.jsonl could be imported" in none.stderr
