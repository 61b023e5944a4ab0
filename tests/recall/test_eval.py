import pytest

from tests.recall.conftest import write_rows

CORPUS = [
    {"id": "q", "topic": "job_queue", "decision": "Run background jobs on Postgres"},
    {"id": "l", "topic": "logo_colour", "decision": "The logo is teal"},
]
PROMPTS = [
    {"text": "move the background job queue to Redis", "relevant": ["q"]},
    {"text": "rename this variable", "relevant": ["l"]},
    {"text": "thanks", "relevant": []},
]


@pytest.fixture
def folder(tmp_path):
    write_rows(tmp_path / "mine/corpora/shop.jsonl", CORPUS)
    write_rows(tmp_path / "mine/prompts/shop.jsonl", PROMPTS)
    return tmp_path / "mine"


def test_eval_counts_hits_and_names_misses_without_touching_the_users_records(box, folder):
    figures = box.json("eval", folder)

    assert [figures[name] for name in ("recall", "precision", "false_fire")] == [0.5, 1, 0]
    assert [miss["text"] for miss in figures["misses"]] == ["rename this variable"]
    assert box.memory.list() == []


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [
        ({"text": "x", "relevant": ["nobody"]}, "has no record with the id 'nobody'"),
        ({"text": "x"}, "is not a labelled prompt"),
    ],
)
def test_a_bad_label_stops_the_run_and_is_named(box, folder, prompt, cause):
    write_rows(folder / "prompts/shop.jsonl", [*PROMPTS, prompt])

    done = box.run("eval", folder)

    assert done.returncode == 1 and "shop.jsonl, line 4" in done.stderr and cause in done.stderr
