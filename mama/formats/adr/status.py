"""An ADR's status, and what it says about replacing others. In doubt, it is not "accepted"."""

from __future__ import annotations

import re
from collections.abc import Iterable

from mama.formats.adr import vocabulary
from mama.formats.adr.vocabulary import PARTLY, plain, words

_STATE = re.compile(
    "|".join(rf"\b(?P<{state}>{rule})\b" for state, rule in vocabulary.STATES.items())
)
# Where several are stated, as in a history, the one furthest along counts.
_PROGRESS = ("proposed", "accepted", "rejected", "deprecated", "superseded")
_NEGATION = re.compile(r"\b(?:not|never|no|non|pas|nicht|niet|nao|isn t|wasn t)\b")
_CONDITION = re.compile(r"\b(?:be|being|if|once|when|until|unless|before|etre)\b")
_DATED = r"(?: (?:on|in|as of|since))?(?: \w+)? \d.*"
_NOTHING = re.compile(r"(?:n ?a|none|nothing|no|nil|null|tb[dc]|false|aucune?|not applicable)?")
_BREAK = re.compile(r"[,;|(/→]|\.\s|\s[-–—]\s|[-=]>|\s(?:and|but|then|now|later)\s")
_RELATION = re.compile(
    rf"(?:{vocabulary.SUPERSEDES}|amends|amended by|extends|extended by|refines|clarifie[sd]"
    r"|relate[sd]|see|depends|deprecates)\b"
)
_THIS = (
    r"(?:(?:note|warning|important|caution|update|status|deprecated|superseded|info|danger) )*"
    r"(?:[\d ]+)?(?:(?:this|the|cet|cette) (?:\w+ )?(?:adr|decision|record|document|proposal|rfc) "
    r"|this |it )?(?:(?:is|was|has|been|now|since|est|a|ete) )*"
)
_SUCCESSOR = re.compile(
    rf"(?:{vocabulary.SUPERSEDED})\b(?: \w+){{0,5}}? (?:by|with|par|durch|por|da|door|av)\b"
    r"|deprecated (?:by|in favou?r of)\b"
)
_PREDECESSOR = re.compile(rf"(?:\w+ and )?(?:{vocabulary.SUPERSEDES})\b")


def read_status(text: str) -> str | None:
    """The status that a status field or section states, or None if that is not clear."""
    statements = _statements(text)
    if not statements or _is_menu(statements):
        return None
    first = _opening_state(statements[0])
    later = set(filter(None, map(_later_state, statements[1:])))
    return max(later | {first} if first else later, key=_PROGRESS.index, default=None)


def _statements(text: str) -> list[str]:
    text = re.sub(r"~~[^~]{1,300}~~|<(s|del|strike)>[^<]{1,300}</\1>", "", text)
    lines = [line for line in text.split("\n")[:40] if not re.match(r"\W*\[ \]", line)]
    # A linked ADR's title may hold any word, so only a link that opens its line is read.
    unlinked = (re.sub(r"(?<=\w)[ :*]{1,4}\[[^\[\]]*\]\([^()]*\)", " x", line) for line in lines)
    kept = (plain(re.sub(r"\[[xX]\]", "", line)) for line in unlinked)
    parts = (words(part) for line in kept for part in _BREAK.split(line))
    return [part for part in parts if re.search(r"[^\d ]", part) and not _RELATION.match(part)]


def _is_menu(statements: list[str]) -> bool:
    """Whether this is the template's list of choices, with none picked."""
    bare = {match.lastgroup for part in statements[:4] if (match := _STATE.fullmatch(part))}
    return len(bare) >= 3 or {"accepted", "rejected"} <= bare


def _opening_state(statement: str) -> str | None:
    match = _STATE.search(statement)
    if not match:
        return None
    before, after = statement[: match.start()], statement[match.end() :]
    if _NEGATION.search(before) or _CONDITION.search(before) or after.startswith(" if "):
        return "deprecated" if "no longer" in before and match.lastgroup == "accepted" else None
    if match.lastgroup == "superseded" and PARTLY.search(f"{before} {after[:12]}"):
        return "accepted"
    return match.lastgroup


def _later_state(statement: str) -> str | None:
    statement = re.sub(f"^{_THIS}", "", statement)
    match = _STATE.match(statement)
    if not match or PARTLY.search(statement):
        return None
    after = statement[match.end() :]
    if re.fullmatch(f"(?:{_DATED})?", after):
        return match.lastgroup
    # "Approved by: nobody yet" accepts nothing, and "Superseded by: N/A" supersedes nothing.
    reason = re.match(r" (?:by|par|durch|por|door|in|on|as|because|due|see|with)\b ?(.*)", after)
    ends = match.lastgroup in ("superseded", "deprecated", "rejected")
    return match.lastgroup if ends and reason and not _NOTHING.fullmatch(reason[1]) else None


def marked_status(text: str) -> str | None:
    """The status that a title or a notice carries: `[superseded]`, `DRAFT: ...`, `!!! Rejected`."""
    marks = re.findall(r"[\[(]([^\[\]()]{1,60})[\])]", text) + re.split(r"[:.]|\s[-–—]\s", text)
    marks += re.findall(r"^\W*([A-Z]{3,})\b", text)
    for mark in marks:
        # Alone, these are as likely to be part of a name: "RFC: Queues", "Queues (new)".
        if words(mark) not in ("rfc", "new", "open", "concept", "proposal", "idea"):
            state = _later_state(re.sub(r" approval$", "", words(plain(mark))))
            if state and state != "accepted":
                return state
    return None


def is_blank(value: str) -> bool:
    return bool(_NOTHING.fullmatch(words(plain(value))))


def supersessions(paragraphs: Iterable[str]) -> tuple[list[str], list[str]]:
    """The passages that name this ADR's successors, and those that name what it replaces."""
    successors, predecessors = [], []
    for paragraph in paragraphs:
        for sentence in re.split(r"(?<=[^\d\s]{2}[.;,])\s+(?=[A-Zs*_])", paragraph):
            said = re.sub(f"^{_THIS}", "", words(plain(sentence)))
            said = re.sub(r"^(?:accepted|deprecated|rejected)[\d ]* (?:(?:and|but) )?", "", said)
            if PARTLY.search(words(sentence.partition("[")[0])):
                continue
            successor = _SUCCESSOR.match(said) or _SUCCESSOR.match(f"deprecated {said}")
            match = successor or _PREDECESSOR.match(said)
            if match and not _NOTHING.fullmatch(match.string[match.end() :].strip()):
                (successors if successor else predecessors).append(sentence)
    return successors, predecessors
