import json

import pytest

from mama.errors import InvalidInput
from mama.formats.adr.document import NotAnAdr, read_adr
from mama.formats.adr.folder import read_folder
from mama.formats.dates import find_day
from tests.sandbox import SHARED

SAMPLES = SHARED / "adr"
BODY = "## Context\n\nJobs get lost.\n\n## Decision\n\nKeep jobs in Postgres.\n"


def read(text, name="0007-queue.md"):
    return read_adr(text, f"docs/adr/{name}")


def with_status(status):
    return read(f"# 7. Job queue\n\n## Status\n\n{status}\n\n{BODY}")


def with_head(head):
    return f"# 7. Job queue\n\n{head}\n\n{BODY}"


DIALECTS = {
    "nygard.md": with_head("Date: 2024-03-04\n\n## Status\n\nRejected"),
    "madr2.md": with_head("* Status: rejected\n* Deciders: Ann\n* Date: 2024-03-04"),
    "madr4.md": "---\nstatus: 'rejected'\ndate: 2024-03-04\n---\n" + with_head(""),
    "broken-yaml.md": (
        f"---\ntitle: ADR 7: Job queue\nStatus: Rejected\ndate: 2024-03-04\n---\n{BODY}"
    ),
    "toml.md": f'+++\ntitle = "Job queue"\nstatus = "rejected"\ndate = 2024-03-04\n+++\n{BODY}',
    "nested.md": "---\nadr:\n  status: rejected\n  date: 2024-03-04\n---\n" + with_head(""),
    "commented.md": "<!-- x -->\n---\nstatus: rejected\ndate: 2024-03-04\n---\n" + with_head(""),
    "yaml-block.md": with_head("```yaml\nstatus: rejected\ndate: 2024-03-04\n```"),
    "bold.md": with_head("**Status**: Rejected  \n**Date:** March 4th, 2024"),
    "pasted.md": with_head("* Status: rejected\n* Date: 4 March 2024").replace(" ", "\xa0"),
    "bold-no-colon.md": with_head("**Status** Rejected\n\n**Date** 4 Mar 2024"),
    "one-line.md": with_head("_Date:_ 2024/03/04 · _Status:_ ❌ Rejected"),
    "sentence.md": with_head("Date: 2024-03-04. Status: rejected."),
    "run-on.md": with_head("Date: 2024-03-04 Status: Rejected"),
    "byline.md": with_head("_March 4, 2024_ by Ann\n\n## Status\n\nRejected"),
    "changelog.md": with_head("## Changelog\n\n* 2024 Mar 4: Draft\n\n## Status\n\nABANDONED"),
    "quote.md": with_head("> **Status:** `rejected`\n> **Date:** 4.3.2024"),
    "emoji-label.md": with_head("- 📌 **Status:** Rejected\n- 📅 **Date:** 2024-03-04"),
    "table.md": with_head(
        "| Key | Value |\n|--|--|\n| **Status** | Rejected |\n| Date | 2024-03-04 |"
    ),
    "wide.md": with_head("| Status | Date | Owner |\n|--|--|--|\n| Rejected | 2024-03-04 | Ann |"),
    "narrow.md": with_head("Status | Date\n--|--\nRejected | 2024-03-04"),
    "one-column.md": with_head("| Status |\n|--|\n| Rejected 2024-03-04 |"),
    "html-table.md": with_head(
        "<table>\n<tr><th>Status</th><td>Rejected</td></tr>\n"
        "<tr>\n<td>Date</td>\n<td>2024-03-04</td>\n</tr>\n</table>"
    ),
    "badge.md": with_head(
        "![](https://img.shields.io/badge/Status-Rejected-red)\n\nDate: 20240304"
    ),
    "in-heading.md": with_head("## Status: Rejected\n\n## Date: 2024-03-04"),
    "heading-no-colon.md": with_head("Date: 2024-03-04\n\n## Status `REJECTED`"),
    "heading-dash.md": with_head("Date: 2024-03-04\n\n## Status - Rejected"),
    "coloured.md": with_head("Date: 2024-03-04\n\n\x1b[1m## Status\x1b[0m\n\nRejected"),
    "series.md": f"# ADR-OPS-007: Job queue\n\nDate: 2024-03-04\nStatus: rejected\n\n{BODY}",
    "dotted.md": f"# ADR.7 Job queue\n\nDate: 2024-03-04\nStatus: rejected\n\n{BODY}",
    "tagged.md": f"# [ADR] Job queue\n\nDate: 2024-03-04\nStatus: rejected\n\n{BODY}",
    "suggested.md": with_head("Date: 2024-03-04\nStatus: rejected").replace(
        "Decision", "Suggested solution"
    ),
    "date-section.md": with_head("## Date\n\n2024-03-04\n\n##Status\nREJECTED"),
    "metadata.md": with_head("## Metadata\n\n- Created: 2024-03-04\n- State: declined"),
    "odd-section.md": with_head("## Record details\n\n- Date: 2024-03-04\n- Status: rejected"),
    "below.md": with_head("Status:\n\n- Rejected\n\nDate:\n2024-03-04"),
    "rule.md": with_head("Date: 2024-03-04\nStatus: Rejected\n---"),
    "quote-rule.md": with_head("Date: 2024-03-04\n\n> Rejected\n---"),
    "dated-status.md": with_head("## Status\n\nRejected on 4 March 2024"),
    "footer.md": with_head("") + "\n## Notes\n\nStatus: rejected\nDate: 2024-03-04\n",
    "setext.md": (
        "Job queue\n=========\n\nStatus\n------\nRejected (2024-03-04)\n\n"
        "Context\n-------\nJobs get lost.\n\nDecision\n--------\nKeep jobs in Postgres.\n"
    ),
    "all-h1.md": (
        "# Title\n\nJob queue\n\n# Date\n\n2024-03-04\n\n# Status\n\nRejected\n\n"
        "# Context\n\nJobs get lost.\n\n# Decision\n\nKeep jobs in Postgres.\n"
    ),
    "numbered.md": (
        "# ADR-0007 — Job queue\n\n## 1. Status\n\nRejected, 2024-03-04\n\n"
        "## 2. 📖 Context\n\nJobs get lost.\n\n## 3. Decision(s)\n\nKeep jobs in Postgres.\n"
    ),
    "labels.md": (
        "# [ADR 7] Job queue\n\n**Status:** Rejected\n**Date:** 2024-03-04\n\n"
        "**Context:** Jobs get lost.\n\n**Decision:** Keep jobs in Postgres.\n"
    ),
    "all-table.md": (
        "# Job queue\n\n| | |\n|-|-|\n| Status | Rejected |\n| Date | 2024-03-04 |\n"
        "| Context | Jobs get lost. |\n| Decision | Keep jobs in Postgres. |\n"
    ),
    "tyree.md": (
        "# Job queue\n\n## Summary\n\n### Issue\n\nJobs get lost.\n\n### Decision\n\n"
        "Keep jobs in Postgres.\n\n### Status\n\nRejected. 2024-03-04\n"
    ),
    "german.md": (
        "# Job queue\n\nDatum: 4. März 2024\n\n## Status\n\nAbgelehnt\n\n## Kontext\n\n"
        "Jobs get lost.\n\n## Entscheidung\n\nKeep jobs in Postgres.\n"
    ),
    "spanish.md": (
        "# Job queue\n\n* Estado: rechazada\n* Fecha: 4 de marzo de 2024\n\n## Contexto\n\n"
        "Jobs get lost.\n\n## Decisión\n\nKeep jobs in Postgres.\n"
    ),
    "japanese.md": (
        "# Job queue\n\n日付：2024年3月4日\n\n## ステータス\n\n却下\n\n## 背景\n\n"
        "Jobs get lost.\n\n## 決定\n\nKeep jobs in Postgres.\n"
    ),
    "attributes.adoc": (
        "= Job queue\n:status: rejected\n:revdate: 2024-03-04\n\n// Status: accepted\n"
        "== Context\nJobs get lost.\n\n== Decision\nKeep jobs in Postgres.\n"
    ),
    "labels.adoc": (
        "=== 7. Job queue\n\nDate:: 2024-03-04\n\nStatus::\n\nRejected\n\n"
        "Context::\n\nJobs get lost.\n\nDecision::\n\nKeep jobs in Postgres.\n"
    ),
    "table.adoc": (
        '= Job queue\n\n[cols="1,1"]\n|===\n|Status\n|Rejected\n\n|Date |2024-03-04\n|===\n\n'
        "== Context\nJobs get lost.\n\n----\n== Status\nAccepted\n----\n\n"
        "== Decision\nKeep jobs in Postgres.\n"
    ),
    "overlined.rst": (
        ".. _queue:\n\n=========\nJob queue\n=========\n\n:Status: Rejected\n:Date: 2024-03-04\n\n"
        ".. A comment\n   Status: accepted\n\n"
        "Context\n=======\nJobs get lost.\n\nDecision\n========\nKeep jobs in Postgres.\n"
    ),
    "list-table.rst": (
        "0007 Job queue\n##############\n\n.. list-table::\n   :widths: 25 75\n\n"
        "   * - Status\n     - Rejected\n   * - Date\n     - 2024-03-04\n\n"
        "Context\n*******\nJobs get lost.\n\nDecision\n********\nKeep jobs in Postgres.\n"
    ),
    "grid.rst": (
        "Job queue\n#########\n\n+--------+------------+\n| Status | Rejected   |\n"
        "+--------+------------+\n| Date   | 2024-03-04 |\n+--------+------------+\n\n"
        "Context\n*******\nJobs get lost.\n\nDecision\n********\nKeep jobs in Postgres.\n"
    ),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_every_dialect_says_the_same(name):
    adr = read(DIALECTS[name], name)

    assert (adr.values["topic"], adr.values["details"]) == ("job_queue", {"title": "Job queue"})
    assert adr.values["decision"] == "Keep jobs in Postgres."
    assert adr.values["reasoning"].startswith("Jobs get lost.")
    assert (adr.values["status"], find_day(adr.date)) == ("rejected", "2024-03-04")
    assert adr.warnings == []


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("✅ **Approved** by the team", "accepted"),
        ("This decision was accepted on 2024-03-04.", "accepted"),
        ("Accepted (was proposed)", "accepted"),
        ("Accepted, rejected alternatives are below", "accepted"),
        ("Accepted\n\nSupersedes [2. Rejected mail](0002-rejected-mail.md)", "accepted"),
        ("Accepted. Supersedes ADR-2 (deprecated)", "accepted"),
        ("Accepted\n\nAmended by [9. Retries](0009-retries.md)", "accepted"),
        ("Accepted\n\nSuperseded by: N/A", "accepted"),
        ("Accepted, partially superseded by ADR-9", "accepted"),
        ("Partially superseded by ADR-9", "accepted"),
        ("Supersedes ADR-2", "accepted"),
        ("Accepted. What it says on retrying failed jobs is\nsuperseded by ADR-9.", "accepted"),
        ("accepted\nsuperseded by ADR-9", "superseded"),
        ("Proposed → Accepted", "accepted"),
        ("- 2024-01-01: Proposed\n- 2024-02-01: Accepted", "accepted"),
        ("| Date | Status |\n|-|-|\n| 2024-01-01 | Draft |\n| 2024-02-01 | Accepted |", "accepted"),
        ("~~Proposed~~ Accepted", "accepted"),
        ("Proposed | **Accepted** | Rejected", "accepted"),
        ("Under review", "proposed"),
        ("Pending approval", "proposed"),
        ("Draft - will be accepted in March", "proposed"),
        ("Proposed\n\nApproved by: nobody yet", "proposed"),
        ("Proposed (supersedes ADR-2 if accepted)", "proposed"),
        ("- [x] Proposed\n- [ ] Accepted\n- [ ] Rejected", "proposed"),
        ("Not accepted", "rejected"),
        ("Won't do", "rejected"),
        ("Decided against", "rejected"),
        ("This proposal has been rejected.", "rejected"),
        ("Completed research, not adopted", "rejected"),
        ("This RFC is accepted", "accepted"),
        ("Accepted pending implementation", "accepted"),
        ("Proposed 2024-01-01, rejected 2024-02-01", "rejected"),
        ("~~Accepted~~ Withdrawn", "deprecated"),
        ("No longer active", "deprecated"),
        ("Accepted\n\nDeprecated since 2025", "deprecated"),
        ("Deprecated (not superseded by anything)", "deprecated"),
        ("Superceded by [9. SQS](0009-sqs.md)", "superseded"),
        ("Accepted (superseded by ADR-9)", "superseded"),
        ("Accepted on 2024-01-01 and later replaced by ADR 9", "superseded"),
        ("Accepted\n\nUpdate 2025-01-01: this ADR has been superseded by ADR-9.", "superseded"),
        ("Remplacé par l'ADR 9", "superseded"),
    ],
)
def test_a_status_is_read_as_its_writer_meant(written, status):
    adr = with_status(written)

    assert (adr.values["status"], adr.warnings) == (status, [])


@pytest.mark.parametrize(
    "written",
    [
        "Marinating",
        "Not yet accepted",
        "To be approved",
        "Final review",
        "Decided: no",
        "Accepted pending legal review",
        "Accepted if the load test passes",
        "proposed | accepted | rejected",
        "Proposed / Accepted",
        "{Accepted, Rejected}",
        "See the pull request",
        "<!-- accepted -->",
    ],
)
def test_a_status_that_cannot_be_read_is_proposed_and_said_so(written):
    adr = with_status(written)

    assert adr.values["status"] == "proposed"
    assert "counts as proposed" in adr.warnings[0]


@pytest.mark.parametrize(
    ("text", "name", "status"),
    [
        (f"# [Rejected] Job queue\n\n{BODY}", "1.md", "rejected"),
        (f"# DRAFT Job queue\n\n{BODY}", "1.md", "proposed"),
        (f"# Job queue (deprecated)\n\nStatus: accepted\n\n{BODY}", "1.md", "deprecated"),
        (with_head("> [!WARNING]\n> This decision was rejected."), "1.md", "rejected"),
        (with_head('!!! warning "Deprecated"\n    Do not follow this.'), "1.md", "deprecated"),
        (with_head("**Proposed**"), "1.md", "proposed"),
        (with_head("Status:"), "1.md", "proposed"),
        ("---\ndraft: true\n---\n" + with_head(""), "1.md", "proposed"),
        ("---\nstatus: accepted\n---\n" + with_head("Status: Rejected"), "1.md", "rejected"),
        (with_head(""), "rejected/1.md", "rejected"),
        (with_head(""), "drafts/1.md", "proposed"),
        ("# Fila\n\n## Tilstand\n\nHafnað\n\n## Ákvörðun\n\nPostgres.\n", "0001-a.md", "proposed"),
        (with_head("Builds on ADR-3 (superseded by ADR-7)."), "1.md", "accepted"),
        (with_head("") + "## Links\n\n- [3](3.md) - superseded by this ADR\n", "1.md", "accepted"),
        (with_head("Deprecated in favour of ADR-9."), "1.md", "superseded"),
        ("# Queue\n\n## Proposal\n\nRedis.\n\n## Decision\n\nRejected.\n", "1.md", "rejected"),
        (with_head(":::danger Rejected\n:::\n\nStatus: draft"), "1.md", "rejected"),
        (with_head("> **OLD** — This ADR has been superseded by ADR-9."), "1.md", "superseded"),
        (with_head("") + "\n**This ADR was withdrawn.** Too slow.", "1.md", "deprecated"),
        (
            with_head("Status: accepted") + "\n**Update:** this ADR was rejected.",
            "1.md",
            "rejected",
        ),
        (with_head("") + "\nIf this ADR is rejected, jobs stay put.", "1.md", "accepted"),
        (with_head("") + "\nThis ADR is superseded once we shard.", "1.md", "accepted"),
        (with_head("") + "\nThis ADR was superseded in part by ADR-9.", "1.md", "accepted"),
        (with_head("") + "\nAn early draft of this ADR was rejected.", "1.md", "accepted"),
        (with_head("## Status quo\n\nJobs run by cron."), "1.md", "accepted"),
        (with_head("Deprecated: no"), "1.md", "accepted"),
        ("# Old API\n\n## Decision\n\nDeprecated in v2, removed in v3.\n", "1.md", "accepted"),
        (f"# Handle rejected payments\n\n{BODY}", "1.md", "accepted"),
        (f"# Draft orders: keep for a week\n\n{BODY}", "1.md", "accepted"),
        (with_head("") + "\n## Options\n\n### Redis\n\nStatus: rejected\n", "1.md", "accepted"),
        (with_head("") + "\n```\nstatus: rejected\n```\n", "1.md", "accepted"),
    ],
)
def test_a_status_outside_its_field_counts_only_if_it_is_about_this_adr(text, name, status):
    assert read(text, name).values["status"] == status


@pytest.mark.parametrize(
    "remark", ["We left Postgres, so this ADR is no longer followed.", "> **Status: Superseded.**"]
)
def test_a_remark_that_casts_doubt_on_an_accepted_adr_is_quoted(remark):
    (warning,) = read(with_head("Status: accepted") + f"\n{remark}\n").warnings

    assert remark.strip("> *") in warning


@pytest.mark.parametrize(
    "written",
    ["none (builds on ADR-3)", "**nothing**, and ADR-3 stands", "points 2 and 4 of ADR-3"],
)
def test_an_adr_that_is_only_mentioned_under_supersedes_is_not_replaced(written):
    assert read(with_head(f"- Supersedes: {written}")).supersedes == []


def test_a_heading_may_name_the_chosen_option():
    adr = read("# Queue\n\n## Options\n\n1. Redis\n2. SQS\n\n## Chosen option: Option 2\n\nCheap.")

    assert (adr.values["decision"], adr.values["rejected"]) == ("Option 2\n\nCheap.", ["Redis"])


@pytest.mark.parametrize(
    ("options", "decision"),
    [
        ("## Considered Options\n\n* Redis\n* Postgres\n* SQS", 'Chosen option: "Postgres".'),
        ("## Options\n\n1. Redis\n2. Postgres\n3. SQS", "Option 2, as Redis loses jobs."),
        ("## Options\n\n### Redis\n\n* Good\n### Postgres (chosen)\n### SQS", "The second."),
        (
            "## Options\n\n| Option | Cost |\n|-|-|\n| Redis | 1 |\n| Postgres | 0 |\n| SQS | 2 |",
            "Use Postgres.",
        ),
        (
            "## Options\n\n**Redis**\n\n- fast\n\n**Postgres**\n\n**SQS**",
            "Postgres rather than Redis.",
        ),
        (
            "## Alternatives considered\n\n- [Redis](https://example.com)\n  - fast\n- SQS",
            "A table.",
        ),
        ("## Rejected alternatives\n\n### Redis\n\nNo.\n\n### SQS\n\nNo.", "Not Redis."),
        ("## Pros and Cons of the Options\n\n### Redis\n### Postgres\n### SQS", "Use Postgres."),
        ("## Option 1: Redis\n\n## Option 2: Postgres\n\n## Option 3: SQS", "We take option 2."),
        ("", "We decided for Postgres and neglected Redis and SQS, to achieve simplicity."),
        ("", "Use Postgres.\n\n**Alternatives considered:**\n\n- Redis\n- SQS"),
    ],
)
def test_the_options_not_chosen_are_the_rejected_ones(options, decision):
    adr = read(f"# Job queue\n\n{options}\n\n## Decision Outcome\n\n{decision}\n")

    assert [option.split(": ")[-1] for option in adr.values["rejected"]] == ["Redis", "SQS"]


def test_no_option_is_called_rejected_if_the_chosen_one_cannot_be_told():
    adr = read(
        "# Queue\n\n## Considered Options\n\n* Redis\n* Postgres\n\n## Decision\n\nThe latter."
    )

    assert adr.values["rejected"] == []


def test_a_bare_y_statement_is_a_decision():
    statement = (
        "In the context of background jobs,\nfacing lost work,\nwe decided for Postgres\n"
        "and against Redis,\nto achieve durability,\naccepting more load."
    )
    adr = read(f"# Job queue\n\nDate: 2024-03-04\n\n{statement}\n", "queue.md")

    assert (adr.values["decision"], adr.values["rejected"]) == (statement, ["Redis"])


def test_a_title_and_one_paragraph_are_a_decision():
    adr = read("# Job queue\n\nStatus: accepted\n\nKeep jobs in Postgres.\n")

    assert (adr.values["decision"], adr.warnings) == ("Keep jobs in Postgres.", [])


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("Decision: use Postgres", "use_postgres"),
        ("Options for caching", "options_for_caching"),
        ("2-factor login", "2-factor_login"),
        ("Template engine", "template_engine"),
        ("[Use Postgres](https://example.com)", "use_postgres"),
    ],
)
def test_a_title_that_sounds_like_something_else_is_a_title(title, topic):
    assert read(f"# {title}\n\n{BODY}", "0003-use-a-template.md").values["topic"] == topic


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("template.md", with_head("")),
        ("ADRXXX-architecture-decision-record-template.md", with_head("")),
        ("DR_Template.md", with_head("")),
        ("0000-new.md", "# ADR N: what we chose\n\n## Decision\n\nSay it here.\n"),
        ("_adr_template.rst", "Title\n=====\n"),
        ("0000-blank.md", "# [short title of solved problem]\n\n## Decision\n\n[option 1]\n"),
        (
            "0000-x.md",
            "# NUMBER. TITLE\n\nDate: DATE\n\n## Decision\n\nThe change that we propose.\n",
        ),
        ("README.md", "# ADRs\n\n## Status\n\nEach has one.\n\n## Decisions\n\n* [One](1.md)\n"),
        ("log.md", "# Decision log\n\n## Decisions\n\n* [One](1.md)\n* [Two](2.md)\n"),
        ("0000-index.md", "# All\n\n| ADR | Status |\n|-|-|\n| [One](1.md) | Accepted |\n"),
        ("how-we-work.md", "# How we work\n\nKindly.\n"),
        ("empty.md", ""),
    ],
)
def test_templates_and_indexes_are_not_adrs(name, text):
    with pytest.raises(NotAnAdr):
        read(text, name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_head("<<<<<<< HEAD\nStatus: accepted\n=======\n>>>>>>> main"), "Line 3 .* conflict"),
        (f"# Log\n\n# ADR-1: One\n\n{BODY}\n# ADR-2: Two\n\n{BODY}", "several ADRs"),
        ("# Job queue\n\n## Context\n\nLost jobs.\n\n## Decision\n\n", "decision is empty"),
        (with_head("\n" * 10_001), "over 10,000 lines"),
    ],
    ids=["conflict", "log", "undecided", "long"],
)
def test_a_broken_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    "hostile",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(99)),
        "deep: " + "[" * 50_000 + "]" * 50_000 + "\n",
        "run: !!python/object/apply:os.abort []\n",
    ],
    ids=["aliases", "nesting", "tags"],
)
def test_hostile_front_matter_does_no_harm_and_hides_no_status(hostile):
    assert read(f"---\nstatus: rejected\n{hostile}---\n{BODY}").values["status"] == "rejected"


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="other teams' ADRs are not in this repository")
def test_other_teams_adrs_give_the_expected_values():
    records = {record.source: record for record in read_folder(SAMPLES, SAMPLES).records}
    expected = json.loads((SAMPLES / "expected.json").read_text())

    assert set(records) == {name for name, values in expected.items() if "skip" not in values}
    for name, record in records.items():
        values = expected[name]
        successor = records.get(values["superseded_by"])
        assert values["title_has"] in record.details["title"], name
        assert values["decision_has"] in record.decision, name
        assert values.get("rejected_has", "") in "\n".join(record.rejected), name
        assert record.status == (values["status"] or "accepted"), name
        assert values["date"] in (None, record.created_at), name
        assert record.superseded_by == (successor and successor.id), name
