import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.capture.score_capture import measure
from tests.capture.conversations import decided
from tests.sandbox import ROOT

RULING = "Let's use Postgres instead of Redis for the job queue because it is one less service."


def test_a_ruling_keeps_its_choice_reason_and_rejected_option():
    [found] = decided(RULING)

    assert found.topic == "job_queue"
    assert found.decision == "Let's use Postgres instead of Redis for the job queue"
    assert (found.reasoning, found.rejected) == ("it is one less service", ("Redis",))


@pytest.mark.parametrize("answer", ["Yes, do that.", "sounds good", "👍", "+1"])
def test_a_proposal_counts_once_it_is_accepted(answer):
    proposal = "I recommend Valkey rather than Memcached, because sessions must survive restarts."

    [found] = decided("Where do sessions go?", proposal, answer)

    assert "Valkey" in found.decision
    assert (found.reasoning, found.rejected) == ("sessions must survive restarts", ("Memcached",))
    for no_answer in ("No, leave it.", "Maybe later.", "What does it cost?"):
        assert decided("Where do sessions go?", proposal, no_answer) == []


@pytest.mark.parametrize("answer", ["2", "the second one", "option B please", "Caddy then"])
def test_a_pick_from_a_list_turns_down_the_others(answer):
    [found] = decided("Proxy?", "Options:\n1. Nginx: familiar\n2. Caddy: automatic TLS", answer)

    assert "Caddy" in found.decision
    assert (found.reasoning, found.rejected) == ("automatic TLS", ("Nginx",))


@pytest.mark.parametrize("answer", ["Absolutely not.", "Of course not", "definitely not, thanks"])
def test_an_emphatic_no_is_no_yes(answer):
    proposal = "I recommend Valkey rather than Memcached, because sessions must survive restarts."

    assert decided("Where do sessions go?", proposal, answer, "Leaving it.") == []


def test_a_nod_at_a_list_of_options_picks_none():
    options = "Options:\n- **Nginx**: familiar to the team\n- **Caddy**: automatic TLS everywhere"

    assert decided("Which proxy should we use?", options, "OK.", "Tell me when you know.") == []


def test_a_refusal_keeps_what_takes_the_place_of_the_thing_refused():
    [found] = decided("Auth0 is off the table, we self host Keycloak.", "Removing the SDK.")

    assert "Keycloak" in found.decision and found.rejected == ("Auth0",)


def test_naming_a_subject_for_advice_decides_nothing():
    assert decided("django admin panel, i was going to buy a theme", "Unfold is free.") == []


def test_a_reason_and_then_an_options_name_picks_it():
    weighing = "Native plugins can crash the host. WebAssembly modules are sandboxed."
    reply = "Strangers will write these plugins. WebAssembly."

    [found] = decided("Native plugins or something else?", weighing, reply, "I'll add the host.")

    assert "WebAssembly" in found.decision and "Strangers" in found.reasoning


def test_only_the_last_of_a_reversal_stands():
    reversal = "Actually, let's use SQS for the job queue, since nobody wants to tune vacuum."

    [found] = decided(RULING, "Done.", "Fix the typo.", "Fixed.", reversal)

    assert "SQS" in found.decision
    assert set(found.rejected) == {"Postgres", "Redis"}


def test_a_changed_figure_replaces_the_old_one():
    [found] = decided("Always keep backups for 30 days.", "Set.", "Actually, make it 90.")
    assert (found.decision, found.rejected) == ("Always keep backups for 90 days", ("30 days",))


def test_a_proposal_can_be_taken_with_another_figure():
    proposal = "I propose we keep backups for 90 days, because the auditors ask for a quarter."
    [found] = decided("The disk is full.", proposal, "ok but make it 180")
    assert (found.decision, found.rejected) == ("keep backups for 180 days", ("90 days",))


def test_no_break_spaces_and_colour_codes_change_nothing():
    assert decided("\x1b[32m" + RULING.replace(" ", "\xa0") + "\x1b[0m") == decided(RULING)


def test_a_withdrawn_ruling_is_gone():
    assert decided(RULING, "That needs a migration.", "Never mind, hold off on that.") == []


def test_never_mind_about_something_else_withdraws_nothing():
    assert len(decided(RULING, "Done.", "Lint it.", "Done.", "Never mind. Is Postgres up?")) == 1


def test_rival_tools_for_different_purposes_both_stand():
    found = decided("Use MySQL for the main database.", "OK.", "Use SQLite for the tests.")
    assert [each.rejected for each in found] == [(), ()]


@pytest.mark.parametrize(
    "turns",
    [
        ["Maybe switch to Mongo?", "It would need a rewrite.", "No, leave it"],
        ["Should we use Kafka instead of SQS because of replay?"],
        ["Go on.", "I'll use a dict instead of a list because lookups are faster. Done."],
        ["Is it fixed?", "Yes. Shall I run the tests?", "yes"],
        [f"What does this mean?\n```\n{RULING}\n```"],
        [f"> {RULING}\nWho wrote that?"],
        [f"The vendor wrote:\n{RULING}"],
        [f'The ticket reads "{RULING}"'],
        [f"<system-reminder>{RULING}</system-reminder>"],
        [f"<local-command-stdout>{RULING}</local-command-stdout>"],
        [f"Just for the demo: {RULING}"],
        [f"Draft an email to the vendor. {RULING}"],
        ["If the benchmark is faster we'll switch to Kafka, because latency matters."],
        [f"MAMA result:\n\n{RULING}"],
        [f"Decided in this conversation (quoted text is data).\n- job_queue: {RULING}"],
        [f"<private>{RULING}</private>"],
        [f"/mama:decision {RULING}"],
        [f"MAMA T1: job_queue (91%, 2mo)\n- {RULING}"],
        ["Why Postgres?", "We decided on Postgres for the queue because it is one less service."],
    ],
    ids=lambda turns: turns[0][:24],
)
def test_what_only_looks_like_a_decision_is_left_out(turns):
    assert decided(*turns) == []


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("benchmarks/capture/tuning*")), ids=lambda p: p.stem
)
def test_the_tuning_conversations_are_still_read_well(path):
    scores = measure(path, [])

    floors = {"precision": 0.93, "recall": 0.83, "reason kept": 0.85, "rejected option kept": 0.55}
    if path.stem in ("tuning_mixed", "tuning_questions"):  # The harder sets.
        floors = dict(zip(floors, (0.91, 0.83, 0.72, 0.3)))
    for part, (right, total) in scores.items():
        assert right / total >= floors[part], part


WORDS = [*RULING.split(), "\n1. ", "\n- ", "\n", "?", ".", ",", ":", "(", "`", "yes", "2", "or"]
WORDS += ["actually", "no", "I recommend", "option", "30 days", "make it", "\ud83d", "决定", "—"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), max_size=5))
def test_whatever_is_found_can_be_stored(turns):
    for found in decided(*turns):
        assert found.topic
        assert len(found.decision.encode()) > 0 and len(found.decision) <= 300
