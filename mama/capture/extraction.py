"""The decisions that stand at the end of a conversation."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from mama.capture import cues, picks, proposals, prose, reversals, rulings, turns
from mama.capture.names import names_in
from mama.capture.statements import Candidate, distinct, is_question
from mama.capture.topics import purpose, subject, topic_asked, topic_for
from mama.capture.transcript import Message
from mama.text import shorten

MAX_DECISION = 300
MAX_REASONING = 400
MAX_OPTION = 60
# How many questions a user may ask about a proposal before answering it.
_FOLLOW_UPS = 2


@dataclass
class Exchange:
    """What the assistant last said, and the user's message after it."""

    heard: list[Message] = field(default_factory=list)
    reply: Message | None = None

    @cached_property
    def assistant_lines(self) -> list[str]:
        # Earlier messages of a turn narrate its tool calls; the last ones address the user.
        return [line for message in self.heard[-2:] for line in prose.own_lines(message.text)]

    @cached_property
    def user_sentences(self) -> list[str]:
        lines = prose.before_paste(prose.own_lines(self.reply.text)) if self.reply else []
        said = prose.own_sentences(lines)[: prose.MAX_SENTENCES]
        return list(takewhile(lambda sentence: not _is_dictation(sentence), said))

    @property
    def asks_for_a_text(self) -> bool:
        return bool(self.reply and _is_dictation(self.reply.text[:200]))

    @property
    def position(self) -> int:
        return (self.reply or self.heard[-1]).position


def extract(
    messages: Sequence[Message],
    context: Sequence[Message] = (),
    earlier: Sequence[Candidate] = (),
    deadline: float = math.inf,
) -> list[Candidate]:
    """The decisions that stand after `messages`, oldest first.

    `context` is the end of what an earlier call read, and `earlier` what it found: those that are
    missing from the result were reversed or withdrawn. Raises TimeoutError after `deadline`.
    """
    standing = list(earlier)
    exchanges = _exchanges([*context, *messages])
    start = messages[0].position if messages else None
    for number, exchange in enumerate(exchanges):
        if time.monotonic() > deadline:
            raise TimeoutError
        if start is None or exchange.position < start:
            continue
        recent = exchanges[max(0, number - _FOLLOW_UPS) : number + 1]
        if exchange.heard and exchange.heard[-1].position >= start:
            standing = _with_recorded(standing, recent)
        standing = _after_reply(standing, recent)
    return standing


def _is_dictation(sentence: str) -> bool:
    return bool(cues.DICTATION.search(turns.FILLER.strip(sentence)))


def _exchanges(messages: Sequence[Message]) -> list[Exchange]:
    exchanges = [Exchange()]
    for message in messages:
        if message.role == "assistant":
            exchanges[-1].heard.append(message)
        else:
            exchanges[-1].reply = message
            exchanges.append(Exchange())
    return exchanges if exchanges[-1].heard else exchanges[:-1]


def _with_recorded(standing: list[Candidate], recent: list[Exchange]) -> list[Candidate]:
    asked = recent[-2].user_sentences if len(recent) > 1 else []
    # An answer to a question, or to one of our commands, recalls a decision and makes none.
    if not asked or any(is_question(s) or cues.HEARSAY.search(s) for s in asked):
        return standing
    for found in proposals.recorded(recent[-1].assistant_lines):
        if not any(subject(found.decision) & subject(c.decision) for c in standing[-5:]):
            standing = [*standing, _finished(found, recent[-1].heard[-1].position)]
    return standing


def _after_reply(standing: list[Candidate], recent: list[Exchange]) -> list[Candidate]:
    reply = recent[-1].user_sentences
    if not reply:
        return standing
    turn = reversals.Turn(" ".join(reply[:6]), since=recent[max(0, len(recent) - 2)].position)
    is_revising = standing and standing[-1].position >= turn.since and reversals.is_signalled(turn)
    is_expected = is_revising or _takes_up_an_answer(recent)
    stated = rulings.rulings(
        reply, rulings.EXPECTED_THRESHOLD if is_expected else rulings.THRESHOLD
    )
    found = reversals.new_figure(standing, reply) or _with_answer(stated, recent)
    found = found or reversals.bare_rival(standing, reply)
    if not found:
        return reversals.after_withdrawal(standing, turn)
    discussion = _discussion(recent)
    finished = [_finished(proposals.informed(c, discussion), recent[-1].position) for c in found]
    return reversals.settle(standing, finished, turn)


def _takes_up_an_answer(recent: list[Exchange]) -> bool:
    """The user asked a question, and now orders something in the words of its answer."""
    asked = recent[-2].user_sentences if len(recent) > 1 else []
    opening = recent[-1].user_sentences[0]
    shared = subject(opening) & subject(" ".join(recent[-1].assistant_lines))
    return any(map(is_question, asked)) and len(shared) >= 2


def _with_answer(stated: list[Candidate], recent: list[Exchange]) -> list[Candidate]:
    reply = recent[-1].user_sentences
    answer = _answer(recent)
    if answer is None:
        return stated
    # "Yes, use Vue" and the proposal that it answers are one decision.
    echoes = [ruling for ruling in stated if _echoes(ruling, answer, reply)]
    if echoes and echoes[0].chosen and echoes[0].decision not in answer.reasoning:
        own = echoes[0]
        if reversals.are_rivals(own, answer):
            return stated
        reason = own.reasoning or answer.reasoning
        answer = replace(own, reasoning=reason, rejected=own.rejected + answer.rejected)
    return [answer, *(ruling for ruling in stated if ruling not in echoes)]


def _answer(recent: list[Exchange]) -> Candidate | None:
    """The proposal or option that the last reply takes up."""
    reply = recent[-1].user_sentences
    if len(recent) > 1 and recent[-2].asks_for_a_text:
        return None
    is_assent = proposals.accepts(reply)
    for back, exchange in enumerate(reversed(recent)):
        if back and not any(map(is_question, exchange.user_sentences)):
            break
        lines = exchange.assistant_lines
        asked = _question_before(recent[: len(recent) - back])
        found = picks.pick(reply, lines, asked)
        if not found and is_assent:
            found = proposals.proposal(lines, _threshold(asked, reply))
        if not found and is_assent and not back and len(recent) > 1:
            found = proposals.own_idea(recent[-2].user_sentences, reply, lines)
        if found and not purpose(found.decision):
            found = replace(found, topic=topic_asked(asked))
        # "Yes" answers the assistant's latest question, even if that was about something else.
        if found or (is_assent and lines and lines[-1].endswith("?")):
            return found
    return None


def _threshold(asked: str, reply: list[str]) -> float:
    is_expected = asked or cues.HABIT.search(reply[0])
    return proposals.EXPECTED_THRESHOLD if is_expected else proposals.THRESHOLD


def _question_before(recent: list[Exchange]) -> str:
    """The request for advice, if any, that the assistant's last turn answered."""
    said = recent[-2].user_sentences if len(recent) > 1 else []
    asking = (s for s in said if cues.ASKS_ADVICE.search(s) or (is_question(s) and " or " in s))
    return next(asking, "")


def _echoes(ruling: Candidate, answer: Candidate, reply: list[str]) -> bool:
    is_opening = ruling.decision in reply[0] and not names_in(ruling.decision)
    shared = subject(ruling.decision) & subject(answer.decision)
    return (
        is_opening
        or ruling.decision in answer.reasoning
        or bool(shared)
        or reversals.are_rivals(ruling, answer)
    )


def _discussion(recent: list[Exchange]) -> list[str]:
    """What led up to the last reply."""
    said: list[str] = []
    for exchange in recent[-2:-1]:
        if any(map(is_question, exchange.user_sentences)):
            said = prose.own_sentences(exchange.assistant_lines)[-5:] + exchange.user_sentences[:6]
    return said + prose.own_sentences(recent[-1].assistant_lines)[-20:]


def _finished(candidate: Candidate, position: int) -> Candidate:
    decision = shorten(candidate.decision, MAX_DECISION)
    rejected = distinct(shorten(option, MAX_OPTION) for option in candidate.rejected)
    done = Candidate(decision, shorten(candidate.reasoning, MAX_REASONING), rejected, "", position)
    return replace(done, topic=candidate.topic or topic_for(done))
