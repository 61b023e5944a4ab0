"""Decisions that the user states: "Use Postgres, not Redis: it is one less service"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from mama.capture import cues
from mama.capture.classifier import probability
from mama.capture.names import fields_of, names_in
from mama.capture.prose import tidy
from mama.capture.statements import (
    Candidate,
    Claim,
    clauses,
    gives_reason,
    is_question,
    is_reason,
    remarks,
    split_reason,
    turned_down,
)
from mama.capture.topics import purpose, subject
from mama.wording import Phrases

THRESHOLD = 0.55
# Under a heading such as "Decisions:", or in a turn that changes an earlier decision.
EXPECTED_THRESHOLD = 0.25
_DECLARED = 5
_WEAK_FORM = 2

_ONLY_REJECTS = Phrases(r"""
    (?:^|(?<=: ))(?:no|not|don't|do not|never|stop|avoid|forget|scrap|ditch|drop|skip|kill)
    we(?:'re| are) (?:not|dropping|done)|we (?:won't|don't|can't)|(?:is|are) (?:out|off the table)$
""")
_COMMENTS = Phrases(r"(?:it|they|that)(?:'s|'re)?(?! belongs?| must| should| goes| lives?| stays?)")
_ADDS_ANOTHER = Phrases(
    r"(?:oh,? )?and|also|plus|second(?:ly)?|third|next|another|one more|btw|for"
)
_LABEL = Phrases(r"(?:final |new |team |house )?(?:decision|decided|rule|verdict|policy)(?=:)")
_ANNOUNCES = Phrases(r"rules|conventions|decisions|(?:we|i)(?:'ve| have)? (?:decided|agreed)")


def rulings(sentences: list[str], threshold: float = THRESHOLD) -> list[Candidate]:
    """The rulings in one message."""
    found: dict[int, Candidate] = {}
    for number, sentence in enumerate(sentences):
        heading, colon, _ = sentence.partition(":")
        if colon and _ANNOUNCES.search(heading):
            threshold = EXPECTED_THRESHOLD
        weighed = [(_likelihood(claim), claim) for claim in claims(sentences, number)]
        likely = [(odds, claim) for odds, claim in weighed if odds >= threshold]
        if likely and not (number - 1 in found and _only_explains(likely[0][1])):
            found[number] = _ruling(likely)
        elif found and cues.WITHDRAWAL.search(sentence):
            found.popitem()
    explained = {n: _explained(ruling, n, sentences, found) for n, ruling in found.items()}
    return _joined(explained, sentences)


def claims(sentences: list[str], number: int) -> Iterator[Claim]:
    """Each way to read a sentence as a ruling. Questions and guesses have none."""
    sentence = sentences[number]
    heading, colon, rest = sentence.partition(":")
    body = cues.FILLER.strip(rest.strip() if colon and _ANNOUNCES.search(heading) else sentence)
    spans = clauses(body)[:8]
    parts = [cues.FILLER.strip(tidy(body[start:end])) for start, end in spans]
    forms = [_form(part) for part in parts]
    neighbours = sentences[max(0, number - 1) : number] + sentences[number + 1 : number + 2]
    seen = set()
    for head, part in enumerate(parts):
        is_asked = sentence.endswith(("?", "？")) and (
            part == parts[-1] or forms[head] <= _WEAK_FORM
        )
        if is_asked or cues.QUESTION.starts(part) or cues.HEDGE.search(part):
            return
        text, reason = split_reason(body, head)
        text = _LABEL.strip(cues.FILLER.strip(text))
        if is_reason(part) or text in seen or not subject(cues.ASSENT.strip(text)):
            continue
        seen.add(text)
        yield Claim(
            role="user",
            sentence=body,
            text=text,
            reason=reason,
            form=max(form for form, other in zip(forms, parts) if other in text or other == part),
            rival_form=max(forms + [_form(cues.FILLER.strip(other)) for other in neighbours]),
            lead_up=body[: max(0, body.find(text))],
            remarks=remarks(neighbours),
            asks_next=any(map(is_question, sentences[number + 1 : number + 3])),
        )


def _form(clause: str) -> int:
    """The weight of the way in which the clause is put, or 0 if it is no known way to rule."""
    readings = (clause, cues.FILLER.strip(clause.partition(": ")[2]))
    fitting = (weight for weight, form in cues.RULING_FORMS if any(map(form.search, readings)))
    return next(fitting, 0)


def _likelihood(claim: Claim) -> float:
    # The classifier knows only English; in another language, an outright declaration is enough.
    return 1.0 if cues.DECLARED_ABROAD.search(claim.text) else probability(claim)


def _only_explains(claim: Claim) -> bool:
    is_plain = not claim.form and not claim.reason and not _ADDS_ANOTHER.starts(claim.sentence)
    return bool(_COMMENTS.starts(claim.sentence)) or (is_plain and len(claim.text.split()) > 3)


def _ruling(likely: list[tuple[float, Claim]]) -> Candidate:
    best = max(likely, key=lambda weighed: weighed[0])[1]
    first, last = likely[0][1], likely[-1][1]
    rejected = tuple(turned_down(best.sentence))
    # "No ORM, we write SQL by hand" is one choice in two halves.
    if len(likely) > 1 and last.text not in first.text and (last.form or best is last):
        return Candidate(f"{first.text}, {last.text}", last.reason, rejected)
    return Candidate(best.text, best.reason, rejected)


def _explained(
    ruling: Candidate, number: int, sentences: list[str], found: dict[int, Candidate]
) -> Candidate:
    """With the reason and the rejected options that the sentences around it give."""
    after = []
    for n in range(number + 1, min(number + 3, len(sentences))):
        if n in found:
            break
        after.append(sentences[n])
    before = [sentences[number - 1]] if number and number - 1 not in found else []
    around = [cues.FILLER.strip(sentence) for sentence in before + after]
    rejected = [option for s in around if not is_question(s) for option in turned_down(s)]
    reasons = [ruling.reasoning, remarks(after[:1] if gives_reason(sentences[number]) else after)]
    # A sentence between two rulings explains the first.
    reason = ". ".join(filter(None, reasons)) or ("" if number - 2 in found else remarks(before))
    return replace(ruling, reasoning=reason, rejected=(*ruling.rejected, *rejected))


def _joined(found: dict[int, Candidate], sentences: list[str]) -> list[Candidate]:
    """Neighbouring sentences about one thing make one decision."""
    joined: list[Candidate] = []
    for number, ruling in found.items():
        follows_on = number - 1 in found and re.search(r"[.;!]$", sentences[number - 1])
        is_another = _ADDS_ANOTHER.starts(sentences[number])
        if follows_on and not is_another and _is_one_matter(joined[-1], ruling):
            first = joined.pop()
            reasons = dict.fromkeys(filter(None, (first.reasoning, ruling.reasoning)))
            ruling = Candidate(
                f"{first.decision}; {ruling.decision}",
                ". ".join(reasons),
                first.rejected + ruling.rejected,
            )
        joined.append(ruling)
    return joined


def _is_one_matter(first: Candidate, second: Candidate) -> bool:
    both = (first, second)
    if all(purpose(ruling.decision) for ruling in both):
        return False
    if any(_ONLY_REJECTS.search(r.decision) for r in both) and not all(r.reasoning for r in both):
        return True
    if all(names_in(ruling.decision) for ruling in both):
        return bool(fields_of(first.decision) & fields_of(second.decision))
    return not first.reasoning or bool(subject(first.decision) & subject(second.decision))
