import pytest

from mama.team.search import for_model, team_search
from tests.sandbox import make_repository
from tests.team.people import Person


def best(found):
    return max([*found.results, *found.weaker], key=lambda match: match.relevance)


@pytest.fixture
def ledger(team, bob, tmp_path):
    """Another project, which Bob writes and Ann may read."""
    person = Person(bob.store.home.root, make_repository(tmp_path / "ledger"))
    team.admit(person, role="bob")
    team.access.grant(person.workspace, "ann", "reader", dsn=team.dsn())
    return person


def test_search_names_project_and_author_and_leads_to_the_successor(team, ann, ledger):
    team.admit(ann)
    old = ledger.save("job_queue", "Use cron")
    ledger.save("job_queue", "Use Celery")
    ledger.delete(ledger.save("backups", "Run them from cron").id)
    ledger.save("通信", "订单服务改用gRPC通信")
    ledger.sync()

    found = team_search(ann.workspace, "cron")

    [match] = [*found.results, *found.weaker]
    assert (match.record.decision, match.via.id, found.tier) == ("Use Celery", old.id, 2)
    assert f'in "{ledger.workspace.project.id}"' in for_model(found)
    assert 'author: "bob"' in for_model(found)
    assert best(team_search(ann.workspace, "订单")).record.topic == "通信"
    for query in ("can't", '"open', "a & | !b:*", "\\", "*", "C++"):
        assert not team_search(ann.workspace, query).results


def test_meaning_is_found_only_among_the_searchers_own_models_vectors(team, warm):
    from mama.team import sharing

    with warm.workspace() as workspace:
        member = Person(warm.home.root, warm.project)
        team.admit(member, role="ann")
        member.save("login", "Users sign in with a password and a one-time code")
        decoy = member.save("colours", "Buttons are teal")
        member.sync()
        # Another model of the same name and size, to which the decoy means the query.
        from mama.team.postgres import vectors

        query = "two-factor authentication"
        other, meaning = vectors.embed(workspace, ["another model", query]).vectors
        [(model,)] = team.sql("SELECT mama.add_model(%s, %s)", [workspace.settings.model, other])
        row = [workspace.project.id, decoy.id, model, meaning]
        team.sql("INSERT INTO mama.vectors VALUES (%s, %s, %s, %s)", row)
        assert "no vectors from your model" in team_search(workspace, query).cause

        sharing.sync(workspace)
        found = team_search(workspace, query)
        assert (found.tier, best(found).record.topic) == (1, "login")

        member.delete("login")
        sharing.sync(workspace)
        assert team.sql("SELECT DISTINCT id FROM mama.vectors") == [(decoy.id,)]
