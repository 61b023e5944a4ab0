"""Sharing as people meet it: commands, hooks and daemons, with a home each."""

import pytest

from tests.sandbox import NO_MODEL, Sandbox, git, wait_for

PROMPT = "Should the job queue use cron?"


@pytest.fixture
def outside():
    """Gives a person's home and clone as a sandbox."""
    boxes = []

    def make(person, **env):
        boxes.append(Sandbox(person.store.home.root, person.root))
        boxes[-1].env.update(env)
        return boxes[-1]

    yield make
    for box in boxes:
        box.stop_daemon()


def push(person):
    person.commit()
    person.pull()
    git(person.root, "push", "-q")


@pytest.mark.slow
def test_two_clones_save_supersede_conflict_and_withdraw(ann, bob, outside):
    hers, his = outside(ann), outside(bob)

    def hand_over(*expected):
        """He types no command: a new conversation brings the files in."""
        push(ann)
        push(bob)
        his.hook("SessionStart", source="startup")
        wait_for(lambda: bob.decisions() == [f"Use {x} for the job queue" for x in expected])

    hers.json("save", "job_queue", "Use cron for the job queue")
    assert "job_queue" in hers.run("share", "init").stdout
    hand_over("cron")
    assert "job_queue (" in his.prompt(PROMPT, "saved").model

    hers.json("save", "job_queue", "Use anacron for the job queue")
    hand_over("anacron")
    assert "revised" in his.prompt(PROMPT, "superseded").model

    celery = hers.json("save", "job_queue", "Use Celery for the job queue")["id"]
    his.run("share", "init")
    rq = his.json("save", "job_queue", "Use RQ for the job queue")["id"]
    hand_over("Celery", "RQ")
    assert "conflict" in his.prompt(PROMPT, "rivals").model
    assert "(conflict)" in his.run("search", "job queue").stdout

    ann.pull()
    hers.json("sync")
    hers.json("resolve", celery)
    hand_over("Celery")
    teaser = his.prompt(PROMPT, "chosen").model
    assert "job_queue (" in teaser and "conflict" not in teaser

    hers.json("delete", "--yes", celery)
    hand_over("RQ")
    assert his.json("show", "job_queue")["id"] == rq


def test_a_search_gives_each_worktree_its_own_wording(ann, outside, tmp_path):
    ann.share().save("job_queue", "Use cron")
    ann.commit()
    git(ann.root, "worktree", "add", "-q", "-b", "feature", tmp_path / "feature")
    main, feature = (outside(p, MAMA_MODEL=NO_MODEL) for p in (ann, ann.at(tmp_path / "feature")))
    feature.json("edit", "job_queue", "--decision", "Use timers")
    main.start_daemon()

    for box, decision in [(main, "Use cron"), (feature, "Use timers")] * 2:
        assert decision in box.command("search", "job_queue").model
    assert not git(ann.root, "status", "--porcelain")


@pytest.mark.slow
def test_the_daemons_carry_a_decision_with_no_sync_typed(team, ann, bob, outside):
    hers, his = outside(ann), outside(bob)
    for person in (ann, bob):
        team.admit(person)
    hers.start_daemon()

    hers.json("save", "job_queue", "Use cron for the job queue")
    wait_for(lambda: team.sql("SELECT FROM mama.vectors"))
    his.hook("SessionStart", source="startup")
    wait_for(bob.decisions)

    assert "job_queue (" in his.prompt(PROMPT).model


@pytest.mark.slow
def test_a_failed_team_sync_is_told_and_hides_no_fault_in_the_files(team, ann, outside):
    team.admit(ann)
    team.access.revoke(ann.workspace, "ann", dsn=team.dsn())
    broken = ann.write_adr(1, "Job queue", "<<<<<<< HEAD\ncron\n=======\nRQ\n>>>>>>> main")
    hers = outside(ann, MAMA_MODEL=NO_MODEL)

    done = hers.run("sync")

    assert done.returncode == 1 and "no grant" in done.stderr and broken.name in done.stderr
    assert "last team sync failed" in hers.hook("SessionStart", source="startup").user
    assert "Last sync  failed" in hers.run("team", "status").stdout
