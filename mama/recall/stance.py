"""Whether the words around a mention of something propose it."""

from __future__ import annotations

import re

from mama.wording import Phrases

_CLAUSE_END = re.compile(
    r"(?i)[,:;]\s|\s[-–—]+\s|\s(?:but|so|because|and then)\s"
    r"|\sand (?=(?:just )?(?:use|go|switch|move|add|bring|put|install|run|store|try)\b)"
)
_NOT = "(?:do|does|did|is|are|was|wo|ca|would|should)n't"
_LEADS_IN = Phrases(r"""
    ok(?:ay)?|so|and|then|now|just|also|actually|honestly|hey|please|yes|well|go ahead and|maybe
    i (?:think|guess|reckon|say|bet|feel like)|(?:do|don't) you think|to fix \w+ \w+|fix .* by
""")
# These suggest, although they have the words of asking or refusing.
_SUGGESTS_BY_ASKING = Phrases(r"""
    why (?:not|don't we|can't we|shouldn't we)|(?:what|how) (?:if|about)|any reason (?:not to|we can't)
    what's stopping us from|how (?:hard|much work) would it be to|how do you feel about
    what do you think (?:about|of)|(?:would|should|could|can)n't (?:it|we)|how (?:do|can|would) (?:i|we)
    (?:ditch|drop|dump|scrap) \S+ (?:for|in favou?r of)|(?:consume|read|serve|load) from an?
""")

# Before the mention, in its clause.
_MOVES_AWAY = Phrases(r"""
    instead of|rather than|than|from|off|without|unlike|like(?! to)|the way|vs|versus|against|out of
    besides|(?<!switch )(?<!move )(?<!go )over|except|equivalent (?:of|to)|alternatives? to|same \w+ as
    compared? (?:to|with)|replac\w+|swap(?:ping)?|convert|port|translate|migrate
""")
_MOVES_TOWARDS = Phrases("to|with|for|in|into|onto|by|use|using")
_COMPARES = Phrases(r"like (?:the|it|in)|(?:instead of|rather than) \w+ing(?: \w+)? $")
_REFUSES = Phrases(rf"""
    no|not|nothing|never|{_NOT}|stop\w*|avoid\w*|remov\w+|delet\w+|uninstall\w*|rid|rip
    drop(?:ped|ping)?(?! in)|ditch\w*|kill|cancel|purge|strip|disable|decommission|clean(?:ing)? ?up
    (?:tear|shut|take|turn)(?: \S+){{0,4}} (?:down|off|out)|bans?|block|forbid|reject\w*|ruled out
    retire|archive|close|unsubscribe|forget|skip|scrap|revoke
""")
_LOOKS_BACK = Phrases(r"""
    still|used to|back when|ago|was|were|did|had|why|who|which|where|what(?:'s)?|whether|glad|thanks
    how (?:many|much|does|is)|remind|explain\w*|summari[sz]e|describe|document|mentions?|says?|compare
    difference|find|grep|search for|count|list|check|a test that|i (?:miss|hate|read|saw)|about
""")
_MEANS_AN_EXISTING_ONE = Phrases(r"""
    (?:this|that|these|those|our|my|your|their|his|her|any|\w+\x27s(?<!let\x27s)|old|legacy|leftover|remaining
        stale|last|former|previous|existing|unused) $
""")
_SUGGESTS = Phrases(r"""
    let's|should|shall|can|could|would|might|will|must|i'd|we'd|we'll|i'll|needs?|wants?
    wanna|ha(?:s|ve) to|going to|gonna|thinking|leaning|consider\w*|time (?:to|for)|any objections?
    propose|suggest|vote|tempted|plan(?:ning)?|worth|ok to|mind if|thoughts on|belongs?|\+1|prefer
    we(?:'re| are) (?:switch|mov|go|migrat)ing
""")
_STATES_OR_ASKS = Phrases(r"""
    the|an?|this|that|these|those|it(?:'s)?|i(?:'m|'ve)?|we(?:'re|'ve)?|you|they|he|she|my|our|their
    there|some\w*|every\w*|is|are|does|do (?:we|you|i)|has|have (?:we|you)|when|if|since|good|nice
    \S+ (?:is|are|has|\w+ed|uses|sends|gives|returns|shows|keeps)
""")
_ACTS_ON_WHAT_EXISTS = Phrases(r"""
    fix|debug|update|upgrade|bump|review|read|look|open the|restart|rename|rebuild|tell|ask|give me
    parse|inspect|show|print|audit|test that|make sure
""")
_AS_MEANS = Phrases(r"(?:to|into|onto|in|on|with|via|use|using|through|add|adding|up|try) the $")

# After the mention.
_PRAISES = Phrases(r"""
    would|might|could|will|better|simpler|easier|cleaner|faster|cheaper|nicer|good|great|perfect|ideal
    obvious|right|the (?:way|answer)|what we need|worth|fits?|an option|work|help|make sense|it is
    instead(?! of)|after all|anyone
""")
_DOUBTS = Phrases(rf"""
    not|never|{_NOT}|overkill|bad|worse|wrong|too|a (?:mistake|pain)|slower|was|were|docs
""")
_IS_LEFT = Phrases(r"(?:\S+ ){0,2}(?:off|out)(?! of the box)|is refused")
_TAKES_IT_UP = Phrases(r"""
    (?:use|try|add|adopt|install|adding|using|trying|(?:go|going) with|bring) (?:it|that|them|one)
    (?:switch|move|migrate|go|port)(?: \S+){0,4} to (?:it|that|them)|let's (?:switch|migrate|go back)
    (?:another|a second|a) (?:shot|try|go|look|chance)|(?:should|can|could|shall) we (?:switch|move)
    let's (?:do|give) (?:it|that)|(?<=, )(?:move it|switch)
""")


def is_proposal(before: str, after: str) -> bool:
    """`before` and `after` are the prompt's text on either side of the mention."""
    clause = _CLAUSE_END.split(re.split(r"[.!?]\s|\n", before)[-1])[-1]
    lead = _SUGGESTS_BY_ASKING.pattern.sub("let's", _LEADS_IN.strip(clause.lstrip())).rstrip("`'\"")
    rest = _CLAUSE_END.split(re.split(r"(?<=\?)\s|[.!]\s|\n", after)[0])[0].lstrip("`'\" ")
    if _is_left_behind(lead):
        return False
    if _REFUSES.search(lead):
        return bool(re.match(r",? but ", after)) and _is_taken_up(after)
    if _is_taken_up(after):
        return True
    if _is_only_talked_of(lead) or _MEANS_AN_EXISTING_ONE.search(lead) or _IS_LEFT.starts(rest):
        return False
    if re.fullmatch(r"(?i)(?:(?:is|would|could|might) )?(?:an? )?", lead):
        return _is_praised(rest)
    is_order = not (_STATES_OR_ASKS.starts(lead) or _ACTS_ON_WHAT_EXISTS.starts(lead))
    is_existing = lead.lower().endswith("the ") and not _AS_MEANS.search(lead)
    if is_existing:
        return bool(re.match(r"(?i)(?:let'?s )?(?:keep|put|store|install) the $", lead))
    return is_order or bool(_SUGGESTS.search(lead))


def _is_left_behind(lead: str) -> bool:
    """True of A and false of B in "replace A with B", "from A to B" and "B instead of A"."""
    pieces = _MOVES_AWAY.pattern.split(lead)
    return bool(_COMPARES.search(lead) or (pieces[1:] and not _MOVES_TOWARDS.search(pieces[-1])))


def _is_only_talked_of(lead: str) -> bool:
    return bool(_LOOKS_BACK.search(re.sub(r"(?i)thinking about|^i was thinking", "", lead)))


def _is_praised(rest: str) -> bool:
    """The mention opens its clause: "X would be simpler", "X for the cache", "X then"."""
    is_bare = re.fullmatch(r"(?i)(?:for(?: \S+){1,4}|then|please|\?)[.!?]?", rest)
    return bool(is_bare or _PRAISES.search(rest[:60])) and not _DOUBTS.search(rest)


def _is_taken_up(after: str) -> bool:
    """As in "Celery has retries built in. Let's use that"."""
    found = _TAKES_IT_UP.search(after[:160])
    lead = _CLAUSE_END.split(after[: found.start()])[-1] if found else ""
    return bool(found) and not _REFUSES.search(_SUGGESTS_BY_ASKING.pattern.sub("", lead))
