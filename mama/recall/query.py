"""A prompt as recall reads it: what the person asks, apart from what they pasted."""

from __future__ import annotations

import re
from typing import NamedTuple

from mama.recall import glossary

# A request sits at either end of a prompt, so only this many characters of each end are read.
_END = 4000
_MAX_REQUEST = 600
_MAX_PASTE = 600
# Up to this length, a prompt of one line is all request, however much it looks like code.
_SHORT = 300

_MACHINE_START = re.compile(
    r"\s{2,}|\t|[-+]{1,3}(?:\S|\s{2,})|[+$>#@<{}\[\]|/]|at \S+\(|\d{2,4}[-:/.]\d\d"
    r"|[A-Z][a-z]{2} +\d+ \d\d:|(?:diff --git|index \w+\.\.|Traceback|Caused by|File \"|E  )"
    r"|(?:[A-Z]{4,}|npm|[\w.]*(?:[Ee]rror|Exception|[Ww]arning))(?:\[\w+\])?:|(?:import|from) \S+"
    r"|\S+:\d+:|(?=\w*\d)[0-9a-f]{7,40} "
)
_PLAIN_WORD = re.compile(r"[(\"'`]?[^\W\d_]+(?:['’-][^\W\d_]+)*[)\"'`]?[.,;:?!]*")
_PERSONAL = re.compile(
    r"\b(?:i|im|we|you|me|my|our|us|it|this|these|please|can|should|why|how|what|just|fix|lets?)\b"
    r"|\?",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\b(?:I|[Ww]e|you|[Pp]lease)\b|\?$")


class Query(NamedTuple):
    request: str
    paste: str  # The distinct words of a pasted log, diff or file. Empty if there is none.
    english: str  # What the glossary makes of a request in another language. Else empty.


def read(prompt: str) -> Query:
    request, paste = _request_and_paste(prompt)
    return Query(request, paste, glossary.in_english(request))


def _request_and_paste(prompt: str) -> tuple[str, str]:
    text = prompt.strip()
    if len(text) > 2 * _END:
        text = f"{text[:_END]}\n{text[-_END:]}"
    if len(text) <= _SHORT and text.count("\n") < 3:
        return text, ""
    lines = [line for line in _lines(text) if line.strip()]
    typed = _typed_lines(text, lines)
    request = " ".join(" ".join(typed).split())
    pasted = [line for line in lines if line not in typed]
    if len(request) > _MAX_REQUEST:
        half = _MAX_REQUEST // 2
        pasted.insert(0, request[half:-half])
        request = f"{request[:half]} {request[-half:]}"
    paste = _distinct_words(pasted)
    return (request, paste) if request else (paste, "")


def _lines(text: str) -> list[str]:
    """The lines, with fenced ones indented so that they read as pasted."""
    lines, fenced = [], False
    for line in text.splitlines():
        if line.lstrip().startswith("```"):
            fenced = not fenced
        else:
            lines.append(f"\t{line}" if fenced else line)
    return lines


def _typed_lines(text: str, lines: list[str]) -> list[str]:
    """The lines that a person wrote, rather than pasted."""
    prose = [line for line in lines if _is_prose(line)]
    if len(prose) >= 0.8 * len(lines):
        return prose
    # A short paragraph at either end is the usual place, and needs the least evidence.
    blocks = [block.splitlines() for block in re.split(r"\n\s*\n", text)]
    ends = [b for b in (blocks[0], blocks[-1]) if len(b) <= 3 and all(x in prose for x in b)]
    personal = [b for b in ends if _PERSONAL.search(" ".join(b)) or b[0][0].islower()]
    if ends:
        return [line for block in personal or ends for line in block]
    at_ends = [line for line in prose if line in (lines[0], lines[-1])]
    inside = [line for line in prose if line not in at_ends and _ASKING.search(line)]
    return at_ends + inside[:3]


def _is_prose(line: str) -> bool:
    if _MACHINE_START.match(line) or line.rstrip().endswith(("{", "}", ";")):
        return False
    words = line.split()
    if not line.isascii() and sum(map(str.isalpha, line)) > 0.7 * len(line):
        return True
    return sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) >= 0.65 * len(words)


def _distinct_words(lines: list[str]) -> str:
    """Each word once, without numbers, so that a thousand like lines weigh as much as one."""
    words = re.findall(r"[^\W\d_]\w{2,39}", "\n".join(lines))
    named = (word for word in words if not re.search(r"\d.*\d.*\d", word))
    return " ".join(dict.fromkeys(named))[:_MAX_PASTE]
