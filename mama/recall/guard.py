"""Tells a prompt that proposes a rejected option from one that only mentions it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from mama.records import Record
from mama.store.terms import STOP_WORDS, is_unspaced, stem
from mama.wording import Phrases, option_name, unquoted

MAX_PROMPT = 4000
_MAX_OPTIONS = 20
_MAX_MENTIONS = 5

_WORD = re.compile(r"[^\W_]+[+#]*")
_CLAUSE_END = re.compile(r"[,:;]\s|\s[-–—]+\s|\s(?:but|so|because|and then)\s")

# Before a mention, in its clause.
_MOVES_AWAY = Phrases(r"""
    instead of|rather than|than|from|off|without|unlike|like(?! to)|vs|versus|against|out of|besides
    (?<!switch )(?<!move )(?<!go )over|except|equivalent (?:of|to)|alternatives? to
    compared? (?:to|with)|replac\w+|swap(?:ping)?|convert|port|translate|migrate
""")
_MOVES_TOWARDS = Phrases("to|with|for|in|into|onto|by|use|using")
_REFUSES = Phrases(r"""
    no|not|nothing|never|don't|doesn't|won't|can't|shouldn't|stop\w*|avoid\w*|remov\w+|delet\w+
    uninstall\w*|drop(?:ped|ping)?(?! in)|rid|rip|ditch\w*|kill|cancel|purge|strip|disable
    decommission|clean(?:ing)? ?up|(?:tear|shut|take|turn)(?: \S+){0,4} (?:down|off|out)|ban|block
    forbid|reject\w*|ruled out|retire
""")
_LOOKS_BACK = Phrases(r"""
    old|legacy|leftovers?|remaining|stale|last|former|previous\w*|still|used to|back when|ago|was
    were|did|why|what(?:'s| is| does| are| happened)|how (?:many|much|does|is)|who|which|where
    remind|explain\w*|summari[sz]e|describe|document|mention\w*|says?|compare|difference|find|grep
    search for|count|list
    (?:blog|faq|readme|docs?|note|post|article|changelog|adr|postmortem|comment
        slides?)(?: \w+)? (?:about|on|that|why)
    their|his|her|competitor\w*|vendor's|customer's|fix|debug|a test that|glad
    i (?:miss|hate|read|saw)
""")
_SUGGESTS = Phrases(r"""
    (?:how|what) about|what if|why (?:not|don't we|can't we)|let's
    (?:should|shall|can|could)(?:n't)? (?:we|i)
    (?:we|i|you) (?:should|could|can|might|need|want|wanna)|i'd (?:like|rather|prefer|go)
    (?:can|could) you|think(?:ing)? (?:about|of)|leaning|consider\w*|reconsider|revisit
    time (?:to|for)|any objections?|propose|suggest|vote|maybe|tempted|plan(?:ning)? to|going to
    gonna|worth|ok to|mind if|please|we(?:'re| are)(?= (?:switch|mov|go|migrat)ing)
    would(?:n't)? it (?:be|make|help)|needs? to|has to|should (?:be|use|go|run|live)|we'll|i'll
    thoughts on
""")
_ADOPTS = Phrases(r"""
    us(?:e|ing)|add(?:ing)?|(?:re)?install(?:ing)?|(?:re)?introduc(?:e|ing)|adopt(?:ing)?
    try(?:ing)?|pick
    (?:switch|mov|migrat|go|chang|revert|fall|roll|swapp?)(?:e|ing)?(?: \S+){0,6} (?:to|with|for
        onto)
    (?:set(?:ting)?|spin(?:ning)?|stand|wire|hook|fire) up|bring(?:ing)?|pull(?:ing)? in|drop in
    enable|integrate|import|provision|deploy|configure|prefer|choose|restore
    (?:npm|pnpm|pip|yarn|cargo|brew|uv) (?:i|install|add)|pay for|sign up for
""")
_BUILDS = Phrases(r"""
    (?:re)?(?:write|build|implement|do)|make|create|put|store|save|keep|run|host|send|publish|push
    open|give(?! me)|load|cache|hash|serve|expose|generate|scaffold|prototype|start|convert|port
    replace|swap|turn|handle|manage|render|style|log|track|queue|schedule|parse|encode|persist|split
    wrap|route|ship|get|pull|throw|stick|dump|index|stream|poll|sign|encrypt|model|define|represent
    return|call|fetch|test|break|tak(?:e|ing)|\w+ize|refactor|back|protect|secure|format|package
    bundle|process|pipe|point|connect|upload|embed
""")
_LEADS_IN = Phrases(
    r"ok(?:ay)?|so|and|then|now|just|also|actually|hey|please|yes|well|go ahead and"
)
_AS_MEANS = re.compile(
    r"(?i)\b(?:to|into|onto|in|on|with|as|via|using|through|for|behind|by|an?|some|it)"
    r"(?: (?:an?|the|plain|simple|small|new|just|good|old|our own))* [`'\"]?$"
)
# After a mention.
_PRAISES = Phrases(r"""
    (?:would|might|could|will|'d)(?: \w+)? (?:be|make|work|fit|solve|help|give|handle|do|simplify
        save|fix)
    (?:is|are|seems?|looks?|sounds?|be)(?: \w+){0,3} (?:better|simpler|easier|cleaner|faster|cheaper
        nicer)
    (?:is|are) (?:the way|the answer|what we need|fine|enough)|it is|instead(?! of)|after all
    anyone\?
""")
_DOUBTS = Phrases(r"not|never|\w+n't|overkill|bad|worse|wrong|too|a (?:mistake|pain)|slower")
_ASKS_IF_IT_FITS = Phrases(
    r"(?:be )?(?:an? )?(?:good|better|right|worth|option|work|help|make sense)"
)
_TAKES_IT_UP = Phrases(r"""
    (?:use|try|add|adopt|install|adding|using|trying|(?:go|going) with|bring) (?:it|that|them|one)
    (?:switch|move|migrate|go|port)(?: \S+){0,4} to (?:it|that|them)
    let's (?:switch|migrate|go back)|(?:another|a second|a) (?:shot|try|go|look|chance)
    (?:should|can|could|shall) we (?:switch|move)
""")


def proposed_option(prompt: str, options: Iterable[str]) -> str | None:
    """The first of the options that the prompt proposes, exactly as it was given."""
    text = unquoted(prompt[:MAX_PROMPT]).replace("’", "'")
    for option in list(options)[:_MAX_OPTIONS]:
        for name in option_name(option).split(" or ")[:3]:
            mentions = islice(_mentions(text, name), _MAX_MENTIONS)
            if any(_is_proposal(text[:start][-300:], text[end:][:300]) for start, end in mentions):
                return option
    return None


def former_choice(old: Record, successor: Record) -> tuple[str, ...]:
    """What a superseded record chose, and its successor no longer does."""
    # Few prompts get this far, and the others should not pay for the import.
    from mama.capture.names import names_in, same_name
    from mama.capture.statements import choice_of
    from mama.capture.topics import subject

    before, now = choice_of(old), choice_of(successor)
    kept = [name for name in names_in(successor.decision[:400]) if not now.rejects(name.text)]
    gone = [n for n in before.chosen if not any(same_name(n.text, k.text) for k in kept)]
    rivals = [name for name in gone if name.field and name.field in {k.field for k in kept}]
    if before.chosen:
        return tuple(name.text for name in rivals or gone)
    known = subject(f"{now.decision} {old.topic}") - subject(" ".join(now.rejected))
    known |= subject(" ".join(before.rejected))
    own = [word for word in before.decision.split() if not subject(word) <= known]
    # A capture that was saved in better words gave nothing up.
    is_reworded = old.action == "conversation"
    return (" ".join(own),) if 0 < len(own) <= 4 and not is_reworded else ()


def _mentions(text: str, name: str) -> Iterator[tuple[int, int]]:
    """Where the text names the option, in any spelling or inflection."""
    name = re.sub(r"(?i)^(?:use|using|storing|keeping|adopting|adding) ", "", name)
    wanted = [_key(word) for word in _WORD.findall(name) if word.lower() not in STOP_WORDS]
    if not wanted:
        return
    if is_unspaced(name):
        yield from (found.span() for found in re.finditer(re.escape(name), text))
    words = list(_WORD.finditer(text))
    keys = [_key(word.group()) for word in words]
    joined = _key("".join(_WORD.findall(name)))
    # Of a long name, most words are enough: "an auto-increment id" for "auto-increment integers".
    needed = len(wanted) if len(wanted) < 3 else max(2, round(len(wanted) * 0.66))
    for at, key in enumerate(keys):
        if key == joined:
            last = at
        elif "".join(keys[at : at + 2]) == joined:
            last = at + 1
        elif key in wanted:
            window = keys[at : at + len(name.split()) + len(wanted)]
            if len(set(wanted).intersection(window)) < min(needed, len(set(wanted))):
                continue
            last = at + max(window.index(word) for word in wanted if word in window)
        else:
            continue
        start, end = words[at].start(), words[last].end()
        is_in_path = re.search(r"\w[/._]$", text[max(0, start - 2) : start]) or re.match(
            r"[/_]\w|\.(?!js\b|io\b)\w|'s", text[end : end + 4]
        )
        if not is_in_path:
            yield start, end


@lru_cache(maxsize=4096)
def _key(word: str) -> str:
    word = word.lower()
    short = {"k8s": "kubernetes", "postgresql": "postgres", "golang": "go"}.get(word, word)
    return stem(re.sub(r"(?<=\w{4})(?:db|mq|js)$", "", short))


def _is_proposal(before: str, after: str) -> bool:
    sentence = re.split(r"[.!?]\s|\n", before)[-1]
    lead = _LEADS_IN.strip(_CLAUSE_END.split(sentence)[-1].lstrip())
    rest = _CLAUSE_END.split(re.split(r"(?<=\?)\s|[.!]\s|\n", after)[0])[0]
    # "Why not use it?" suggests, although it has the words of asking and refusing.
    plain = re.sub(
        r"(?i)\b(?:why (?:not|don'?t we|can'?t we)|(?:what|how) (?:if|about))\b", "let's", lead
    )
    own = re.split(
        r"(?i)\band (?=(?:just )?(?:use|go|switch|move|add|bring|put|install)\b)", plain
    )[-1]
    if _is_left_behind(own) or _REFUSES.search(own):
        return False
    if _is_taken_up(after):
        return True
    adoption = [found.end() for found in _ADOPTS.pattern.finditer(own)]
    is_object = bool(adoption) and len(own[adoption[-1] :].split()) <= 2
    is_suggested = bool(_SUGGESTS.search(own))
    is_order = bool(_ADOPTS.starts(own) or _BUILDS.starts(own) or re.match(r"(?i)fix .* by ", own))
    if _LOOKS_BACK.search(re.sub(r"(?i)^fix .* by ", "", own)):
        asks_how = re.search(r"(?i)\b(?:why|did|was|were|still|used to|who|which|explain)\b", own)
        return (
            is_object
            and (is_suggested or is_order)
            and not asks_how
            and "old" not in own.split()[-2:]
        )
    if is_object and (
        is_suggested or is_order or re.match(r"(?i)how (?:do|can|would) (?:i|we)", own)
    ):
        return not _REFUSES.starts(rest.strip())
    if is_suggested or is_order:
        is_near = len(_SUGGESTS.pattern.split(own)[-1].split()) <= (3 if is_order else 2)
        is_left = re.match(
            r"(?i)(?: \S+){0,2} (?:off|out|(?:in|to|into) (?!the|our|a|an)\w+$)", rest
        )
        is_existing = own.lower().endswith("the ") and not re.match(
            r"(?i)(?:keep|put|store) the $", own
        )
        return bool(_AS_MEANS.search(own)) or (is_near and not is_left and not is_existing)
    is_bare = not own.strip() and re.fullmatch(r"(?: for .{1,40})?\?", rest)
    return bool(is_bare) or _is_praised(own, rest)


def _is_praised(lead: str, rest: str) -> bool:
    is_asked = re.fullmatch(r"(?i)(?:is|would|could|might) (?:an? )?", lead)
    if is_asked and _ASKS_IF_IT_FITS.starts(rest.strip()):
        return True
    return len(lead.split()) <= 3 and bool(_PRAISES.search(rest[:60])) and not _DOUBTS.search(rest)


def _is_taken_up(after: str) -> bool:
    """As in "Celery has retries built in. Let's use that"."""
    later = after[:160]
    found = _TAKES_IT_UP.search(later)
    lead = _CLAUSE_END.split(later[: found.start()])[-1] if found else ""
    return bool(found) and not _REFUSES.search(re.sub(r"(?i)why (?:not|don'?t)", "", lead))


def _is_left_behind(lead: str) -> bool:
    """True of A and false of B in "replace A with B", "from A to B" and "B instead of A"."""
    pieces = _MOVES_AWAY.pattern.split(lead)
    is_compared = re.search(
        r"(?i)\blike the\b|\b(?:instead of|rather than) \w+ing (?:\w+ )?$", lead
    )
    return bool(is_compared) or (len(pieces) > 1 and not _MOVES_TOWARDS.search(pieces[-1]))
