"""Decisions made in two turns: the assistant proposes or lists options, and the user answers."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mama.capture import cues
from mama.capture.classifier import probability
from mama.capture.names import names_in, same_name
from mama.capture.prose import LIST_MARK, own_sentences, tidy
from mama.capture.statements import (
    Candidate,
    Claim,
    clauses,
    gives_reason,
    is_question,
    remarks,
    split_reason,
    substance,
    turned_down,
)
from mama.capture.topics import subject
from mama.store.terms import terms
from mama.wording import Phrases

THRESHOLD = 0.45
# When the user had asked for advice, or calls the answer a rule.
EXPECTED_THRESHOLD = 0.25
# For a sentence with none of the words of proposing.
_UNMARKED_THRESHOLD = 0.7
# Of two likely sentences, outright advice wins over a remark on what would happen.
_FOR_FIRMNESS = 0.15
_REACH = 25

_ORDINALS = {
    "first": 0,
    "former": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "latter": -1,
    "last": -1,
}
_PICKS = Phrases(r"""
    let's|we'll|i'll|i'd|i|we|just|go(?:ing)?(?: with| for)?|do|take|use|pick|choose|prefer|like
    want|with|the|definitely|option|approach|number|plan|#
""")
_AFTER_A_PICK = r"(?i)(?: (?:one|option|approach|it is|then|please|pls|for sure|obviously|of course|all the way|(?:is|sounds) \w+|works))+$"
_OFFERS_A_CHOICE = Phrases(r"or|options?|ways|choices?|approaches|alternatives?|either|which|vs")
_LABEL = re.compile(r"(?i)(?:(?:option|approach) \w\b[.:)]?|[A-E1-9][.:)])[ –—-]*")
_REPORTS_WORK = Phrases(
    r"done|fixed|implemented|i(?:'ve| have)? \w+ed|\w+ed(?= the| a| it| \d| `)|let me|all \d+"
)
_KEEPS_ITS_CUE = Phrases(
    r"use|keep|stick with|should(?! we| i)|suits|fits|is|would(?! you)|seems|what i\S*|\(recommended\)"
)
_OBJECTS = Phrases(r"^no(?=[,.])|against|i wouldn't|instead|rather|overkill")
_ASKS_FOR_A_RULE = Phrases(r"how (?:long|many|often|much)|(?:which|what) \w+|where should")


class Option(NamedTuple):
    name: str
    merits: str = ""


def accepts(reply: list[str]) -> bool:
    """Whether a user's message says yes to what was just proposed."""
    opening = reply[:2]
    if any(cues.REFUSAL.search(sentence) for sentence in opening) or is_question(reply[0]):
        return False
    starts = (re.sub(r"^\W+(?<![+👍✅])", "", part) for s in opening for part in s.split(", ")[:3])
    if any(cues.ASSENT.starts(cues.NOD.strip(start)) for start in starts):
        return True
    return not cues.NOD.strip(reply[0])


def proposal(lines: list[str], threshold: float = THRESHOLD) -> Candidate | None:
    """The weightiest thing that an assistant's turn proposes."""
    sentences = own_sentences(lines)[-_REACH:]
    weighed = []
    for number in range(len(sentences)):
        for claim in claims(sentences, number):
            if claim.form and (option := _numbered(claim.text, options(lines))):
                return _chosen(option, options(lines), claim.reason)
            weighed.append((probability(claim), number, claim))
    likely = [w for w in weighed if w[0] >= (threshold if w[2].form else _UNMARKED_THRESHOLD)]
    if not likely:
        return None
    _, number, best = max(likely, key=lambda w: w[0] + _FOR_FIRMNESS * w[2].form)
    around = sentences[max(0, number - 2) : number + 3]
    rejected = tuple(option for sentence in around for option in turned_down(sentence))
    return Candidate(best.text, best.reason or best.remarks, rejected)


def claims(sentences: list[str], number: int) -> Iterator[Claim]:
    """A sentence of the assistant's read as a proposal, if it can be one."""
    sentence = sentences[number]
    cue = cues.ADVICE.search(sentence) or cues.OFFER.search(sentence)
    rest = sentence[cue.end() :].strip(" :,") if cue else ""
    if cue and subject(rest) and not _KEEPS_ITS_CUE.starts(cue.group()):
        text, reason = split_reason(rest)
    elif cue and re.fullmatch(r"(?i)(?:go with |pick )?(?:option )?\w\W*", rest):
        text, reason = tidy(rest), ""
    else:
        starts = [start for start, _ in clauses(sentence)]
        marker = cue or cues.PROSPECT.search(sentence)
        head = bisect_right(starts, marker.start()) - 1 if marker else 0
        text, reason = split_reason(sentence, max(head, 0))
    form = _form(sentence)
    if (
        text
        and not _REPORTS_WORK.starts(text)
        and "advise against" not in text
        and not (is_question(sentence) and " or " in text)
    ):
        after, before = sentences[number + 1 : number + 3], sentences[max(0, number - 2) : number]
        nearby = _explanation(after) or _explanation(before)
        rival = max(map(_form, [sentence, *before, *after]))
        yield Claim("assistant", sentence, text, reason, form, rival, remarks=nearby)


def _form(sentence: str) -> int:
    forms = ((3, cues.ADVICE), (2, cues.OFFER), (1, cues.PROSPECT))
    return next((weight for weight, form in forms if form.search(sentence)), 0)


def own_idea(said: list[str], reply: list[str], lines: list[str]) -> Candidate | None:
    """The user floated a named thing, heard no objection, and now says to go ahead."""
    response = own_sentences(lines)[:2]
    if not cues.GO_AHEAD.search(reply[0]) or any(map(_OBJECTS.search, response)):
        return None
    for sentence in said:
        if cue := cues.FLOATS_AN_IDEA.search(sentence):
            idea, reason = split_reason(sentence[cue.end() :].strip())
            if names_in(idea) and " or " not in idea and substance(idea, False) >= 2:
                return Candidate(idea, reason or remarks(response), tuple(turned_down(idea)))
    return None


def recorded(lines: list[str]) -> list[Candidate]:
    """What the assistant puts on record as jointly decided, with a reason."""
    found = []
    for sentence in own_sentences(lines)[-40:]:
        if cues.RECORDED.search(sentence) and not is_question(sentence):
            claim, reason = split_reason(re.sub(r"(?i)^(?:so,|[a-z ]{7,14}:) ", "", sentence))
            if reason and substance(claim, True) >= 2 and not cues.HEDGE.search(claim):
                found.append(Candidate(claim, reason, tuple(turned_down(sentence))))
    return found


def pick(reply: list[str], lines: list[str], asked: str = "") -> Candidate | None:
    """The option that a reply such as "2", "the latter" or "fine, Vue then" picks."""
    opening = next((s for s in map(_without_assent, reply[:2]) if s), "")
    if not opening or is_question(opening) or any(map(cues.HEDGE.search, reply[:1])):
        return None
    answer, reason = split_reason(opening)
    answer = re.sub(_AFTER_A_PICK, "", _PICKS.strip(answer.split(", ")[0]))
    reason = reason or remarks([s for s in reply[1:3] if not s.endswith(opening)])
    offered = options(lines)
    words = set(terms(answer))
    matching = [option for option in offered if words and words <= set(terms(option.name))]
    option = _numbered(answer, offered) or (matching[0] if len(matching) == 1 else None)
    if option:
        setting = " ".join([*(other.name for other in offered), option.merits, reason, asked])
        is_argued = bool(option.merits or reason)
        is_lasting = substance(option.name, False) >= 0 and substance(setting, is_argued) >= 1
        return _chosen(option, offered, reason) if is_lasting else None
    return _named(answer, reason, lines)


def options(lines: list[str]) -> list[Option]:
    """The alternatives that a turn sets out, as a list or as "A or B"."""
    unmarked = [
        LIST_MARK.sub("", line, count=1) if LIST_MARK.match(line) else line for line in lines
    ]
    # An option that is a heading has its merits on the next line.
    labelled = [
        text[label.end() :] + ("" if _LABEL.match(below) else f". {below}")
        for text, below in zip(unmarked, [*unmarked[1:], ""])
        if (label := _LABEL.match(text))
    ]
    numbered = [text for line, text in zip(lines, unmarked) if text != line and line[0].isalnum()]
    bulleted = [text for line, text in zip(lines, unmarked) if text != line and line[0] != "#"]
    items = next((kind for kind in (labelled, numbered, bulleted) if len(kind) > 1), [])
    if items:
        parts = (re.split(r": | [-–—] |—|\. | \(|, ", item, maxsplit=1) for item in items[:8])
        listed = [Option(tidy(name), tidy("".join(rest)).rstrip(")")) for name, *rest in parts]
        return [] if any(_REPORTS_WORK.starts(option.name) for option in listed) else listed
    for sentence in reversed(own_sentences(lines)[-10:]):
        lead = r"(?i)^.*?(?:: |\b(?:either|want(?: me to)?|prefer|(?:should|shall|could|can) (?:i|we)|could|can) )"
        if " or " in sentence and (found := re.match(lead, sentence)):
            choices = re.split(r",? or |, (?=[^,]+, or )", sentence[found.end() :])
            return [Option(*split_reason(re.sub(r"^(?:either|use) ", "", c))) for c in choices]
        if re.fullmatch(r"(?:\S+ ){1,3}or(?: \S+){1,3}\?", sentence):
            return [Option(tidy(choice)) for choice in re.split(r",? or |, ", sentence)]
    return []


def _without_assent(sentence: str) -> str:
    return tidy(cues.FILLER.strip(sentence)) + "?" * sentence.endswith("?")


def _numbered(answer: str, offered: list[Option]) -> Option | None:
    label = re.sub(_AFTER_A_PICK, "", _PICKS.strip(answer)).strip("#().").lower()
    index = _ORDINALS.get(label)
    if re.fullmatch("[1-8a-e]", label):
        index = int(label) - 1 if label.isdigit() else ord(label) - ord("a")
    return offered[index] if index is not None and offered and index < len(offered) else None


def _chosen(option: Option, offered: list[Option], reason: str) -> Candidate:
    others = tuple(other.name.replace("`", "") for other in offered if other != option)
    return Candidate(option.name, ". ".join(filter(None, (reason, option.merits))), others)


def _named(answer: str, reason: str, lines: list[str]) -> Candidate | None:
    """A bare name or figure, as the answer to a turn that discussed or asked for one."""
    text = "\n".join(lines)
    sentences = own_sentences(lines)
    if not answer or len(answer.split()) > 3 or not sentences:
        return None
    known = [name.text for name in names_in(text)]
    # A name that starts a sentence looks like any other word until the user repeats it.
    subjects = [s.split()[0] for s in sentences if re.match(r"[A-Z]\w+ (?:is|has|\w+s) ", s)]
    names = [name for name in known + subjects if same_name(name, answer) and terms(name)]
    is_choice = (
        _OFFERS_A_CHOICE.search(text) or cues.ADVICE.search(text) or len(known + subjects) > 1
    )
    if names and is_choice:
        return Candidate(f"Use {names[0]}", reason)
    question = sentences[-1]
    is_value = re.fullmatch(r"\d+ ?[a-z]+", answer) or any(n.field for n in names_in(answer))
    if is_value and is_question(question) and _ASKS_FOR_A_RULE.search(question):
        found = Candidate(f"{tidy(question)}? {answer}", reason)
        return found if substance(found.decision, True) >= 2 else None
    return None


def _explanation(sentences: list[str]) -> str:
    return remarks([s for s in sentences if not _REPORTS_WORK.starts(s) and not s.endswith(":")])


def informed(candidate: Candidate, discussion: list[str]) -> Candidate:
    """With what the discussion before it adds: the rivals of its choice, and a missing reason."""
    chosen = candidate.chosen
    fields = {name.field for name in chosen if name.field}
    said = [candidate.reasoning, *discussion]
    rivals = [
        name.text
        for sentence in said
        for name in names_in(sentence)
        if name.field in fields and not any(same_name(name.text, own.text) for own in chosen)
    ]
    praise = [s for s in discussion if chosen and chosen[0].text.lower() in s.lower()]
    argued = [split_reason(s)[1] for s in praise if gives_reason(s)]
    reason = candidate.reasoning or "".join(argued[-1:]) or _explanation(praise[-1:])
    return replace(candidate, reasoning=reason, rejected=(*candidate.rejected, *rivals))
