import os
import pty

import pytest

PROMISED_FIELDS = {
    *("id", "kind", "topic", "decision", "reasoning", "rejected", "status", "outcome"),
    *("importance", "tags", "files", "author", "source", "project", "private", "created_at"),
    "superseded_by",
}


def test_a_record_goes_through_its_life_on_the_command_line(warm):
    old = warm.json("save", "job_queue", "Use Celery")
    flags = ["--reasoning", "Simple", "--rejected", "Kafka", "--rejected", "SQS", "--private"]
    saved = warm.run("save", "job_queue", "Run jobs on RQ", "--importance", "0.9", *flags)
    assert f"It supersedes job_queue [{old['id']}]." in saved.stdout

    record = warm.json("edit", "job_queue", "--outcome", "Failure", "--rejected", "Kafka")
    assert set(record) >= PROMISED_FIELDS
    assert [record[key] for key in ("outcome", "rejected", "private")] == [
        "failed",
        ["Kafka"],
        True,
    ]
    shown = warm.run("show", "job_queue").stdout
    assert all(part in shown for part in ("(failed)", "Simple", "Use Celery", "0.9"))

    found = warm.json("search", "--limit", "1", "--", "run jobs")
    assert found["tier"] == 1 and found["results"][0]["id"] == record["id"]
    assert [len(warm.json("list", *flag)["results"]) for flag in ([], ["--all"])] == [1, 2]

    assert "add --yes" in warm.run("delete", record["id"]).stderr
    assert warm.json("delete", "--yes", record["id"]) == record
    assert warm.json("list", "--trash")["results"] == [record]
    assert warm.json("undelete") == record


def test_deleting_asks_first_at_a_terminal(box):
    box.memory.save("job_queue", "Use RQ")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")

    done = box.run("delete", "job_queue", input=None, stdin=terminal)

    assert done.returncode == 1 and "Delete job_queue" in done.stderr
    assert box.memory.get("job_queue")


def test_the_threshold_setting_splits_results_from_weaker_matches(warm):
    warm.memory.save("job_queue", "Run background jobs on RQ")

    for threshold, part in ((1, "weaker"), (0, "results")):
        warm.configure(similarity_threshold=threshold)
        assert [r["topic"] for r in warm.json("search", "slow async workers")[part]] == [
            "job_queue"
        ]


def test_search_can_cover_every_project(box):
    box.env["MAMA_PROJECT"] = "elsewhere"
    box.json("save", "job_queue", "Run background jobs on RQ")
    del box.env["MAMA_PROJECT"]

    assert box.json("search", "background jobs") == {"tier": 1, "results": [], "weaker": []}
    assert "in elsewhere" in box.run("search", "--all-projects", "background jobs").stdout


def test_try_says_what_the_hook_would_and_why(warm):
    warm.memory.save("job_queue", "Run background jobs on RQ")
    prompt = "speed up the background jobs"

    assert warm.json("try", prompt)["teaser"] == warm.prompt(prompt).model != ""
    warm.json("mute", "job_queue")
    said = warm.run("try", prompt).stdout
    assert said.startswith("Silence") and "· muted" in said


def test_any_language_works_whatever_the_terminals_encoding(warm):
    warm.env.update(PYTHONIOENCODING="cp1252", LC_ALL="C")

    warm.json("save", "cache", "Đổi cache → 레디스 [red]x[/red]")

    assert "Đổi cache → 레디스 [red]x[/red]" in warm.run("search", "레디스").stdout
    assert "레디스" in warm.command("search", "레디스").model


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["save", "t", " "], "decision is empty"),
        (["save", "t", "d", "--importance", "2"], "from 0 to 1"),
        (["save", "t", "d", "--link", "likes:x"], "TYPE:ID"),
        (["show", "nothing"], "no record 'nothing'"),
        (["edit", "t"], "Say what to change"),
        (["config", "colour", "red"], "no setting 'colour'"),
    ],
)
def test_a_failure_gives_its_cause_on_stderr_and_no_traceback(box, args, cause):
    done = box.run(*args, "--json")

    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_the_shell_completes_topics(box):
    box.memory.save("job_queue", "Use RQ")
    box.env.update(_MAMA_COMPLETE="complete_bash", COMP_WORDS="mama show jo", COMP_CWORD="2")

    assert box.run().stdout.split() == ["job_queue"]
