"""One ADR's text, in any dialect, as what it says. Reads no files."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from mama.errors import InvalidInput
from mama.formats import front_matter
from mama.formats.adr import madr, markup, status
from mama.formats.adr.options import rejected_options
from mama.formats.adr.outline import LINE_PREFIX, Section, fields, labelled, outline, paragraphs
from mama.formats.adr.vocabulary import field_of, plain, role_of, words
from mama.records import slug
from mama.text import shorten

_NUMBER = r"(?:[A-Za-z]{1,8}-)?(?:ADR|MADR|DR|AD|RFC)[ _#-]{0,2}\d{1,8}(?![^\W_])"
_TITLE_PREFIX = re.compile(
    rf"(?:.{{0,40}} - )?\[?{_NUMBER}\]?[ .:–—-]*|\d{{1,8}}(?:[.:)] | ?[–—-] ?(?!\d))|0\d{{1,5}} "
    r"|(?:architectur(?:e|al) decision record|decision record|decision|adr|title) ?\d*(?::| -) ",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"^(?:\{.*\}|<.*>|(?:adr |decision record |short )?(?:title|template)(?: \(.*| of .*|, .*)?)$",
    re.IGNORECASE,
)
_TEMPLATE_NAME = re.compile(
    r"(?:(?:\d+|x+|n+|adr\w{0,4}|m?adr|architectur(?:e|al)|decisions?|records?|yyyy\w*|mm|dd) )*"
    r"(?:template|modele|vorlage|plantilla|skeleton)(?: (?:adr|bare|minimal|short|long|full|\d+))*"
)
_INDEX_NAMES = ("index", "readme", "toc", "summary", "contents", "contributing", "changelog")
_Y_STATEMENT = re.compile(r"\bin the context of\b.{1,900}?\bwe (?:have )?(?:decided|chose)\b", re.I)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_REASONS = ("rationale", "background", "context", "consequences")
_NOT_DECISION = (*_REASONS, "comparison", "options", "rejected", "status", "links")


class NotAnAdr(InvalidInput):
    """A template, an index or another document that holds no decision."""


@dataclass
class Adr:
    """What one file says. Its date and references are as written: its folder resolves them."""

    # Fields of a record. Only a file that MAMA wrote gives an id and links.
    values: dict[str, Any]
    date: str = ""
    number: int | None = None
    superseded_by: list[str] = field(default_factory=list)
    supersedes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_adr(text: str, path: str) -> Adr:
    """Raises NotAnAdr, or InvalidInput for a file that is broken. `path` is only a name."""
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise InvalidInput(f"Line {line} is a git conflict marker. Finish the merge and retry.")
    name = PurePosixPath(path)
    front, body = front_matter.split(text)
    own = madr.read_own(front, body)
    if own is None and _TEMPLATE_NAME.fullmatch(words(name.stem)):
        raise NotAnAdr("It is a template.")
    markdown = markup.as_markdown(own.head if own else body, name.suffix.lower())
    page = _Page(front, outline(markdown))
    if not page.having("decision"):
        page = _Page(front, outline(markdown, labels_are_headings=True))
    adr = Adr({}, page.date(), _number(name, page.title))
    if own and "decision" in own.values:
        adr.values = own.values
    else:
        adr.values = {**_content(page, name, adr.warnings), **(own.values if own else {})}
    adr.superseded_by, adr.supersedes = page.supersessions()
    adr.values["status"] = _status(page, name, adr)
    return adr


class _Page:
    """A document's sections, and the fields in the places where ADRs keep them."""

    def __init__(self, front: dict[str, Any], root: Section) -> None:
        self.root = root
        self.sections = list(root.walk())
        self.front = front
        self.fields: defaultdict[str, list[str]] = defaultdict(list)
        for key, value in front.items():
            if items := front_matter.as_list(value):
                self.fields[field_of(key)].append("\n".join(i[:LINE_PREFIX] for i in items[:40]))
        top = self._title_section()
        self.head = [root, top] if top else [root]
        for section in self.sections:
            self._collect_fields(section)
        self.title = top.heading if top else plain(self.first("title").partition("\n")[0])

    def _title_section(self) -> Section | None:
        if not self.root.children:
            return None
        top = self.root.children[0]
        # "Decision: use Redis" and "Options for caching" are titles, though they sound like parts.
        is_alone = len(self.root.children) == 1 and top.children and len(top.heading.split()) > 1
        if top.role and not is_alone:
            return None
        top.role = ""
        return top

    def _collect_fields(self, section: Section) -> None:
        label, inline = labelled(section.heading) or (section.heading, "")
        is_head = any(section is part for part in self.head)
        if not is_head and (name := field_of(label) or field_of(section.role)):
            below = (line for part in section.walk() for line in part.prose[:200] if line)
            self.fields[name].append("\n".join([inline, *below]).strip())
        if is_head or section.role in ("status", "links", "date", "summary", "title"):
            for name, value in fields(section.prose[:200]):
                self.fields[name].append(value)

    def first(self, name: str) -> str:
        return next(filter(None, self.fields[name]), "")

    def having(self, *roles: str) -> list[Section]:
        """The outermost sections with one of these roles, apart from those about one option."""
        found: list[Section] = []
        pending = self.root.children[::-1]
        while pending:
            section = pending.pop()
            if section.role in roles:
                found.append(section)
            elif section.role not in ("options", "comparison", "rejected"):
                pending += section.children[::-1]
        return found

    def notices(self) -> list[str]:
        """The paragraphs above the first section, where a banner would stand."""
        return paragraphs([line for section in self.head for line in section.prose[:60]])

    def stated_statuses(self) -> list[str]:
        if stated := list(filter(None, self.fields["status"])):
            return stated
        parts = [*self.having("decision", "proposal", "background"), self.sections[-1]]
        stray = (pair for part in parts for pair in fields(part.prose[:500]))
        return [value for name, value in stray if name == "status" and value][:1]

    def date(self) -> str:
        dated = (
            text for text in self.fields["status"] if re.search(r"(?:19|20)\d\d\W", text + " ")
        )
        # Links are left out: a successor's file name may begin with a date.
        beside_status = re.sub(r"\[.*|(?i:super[sc]ed).*", "", next(dated, ""))
        return self.first("date") or beside_status.strip() or self.first("updated")

    def supersessions(self) -> tuple[list[str], list[str]]:
        linking = (line for part in self.having("links") for line in part.prose[:200])
        stated = "\n\n".join(self.stated_statuses()).split("\n")[:200]
        passages = [*self.notices(), *paragraphs(stated), *stated, *paragraphs(list(linking))]
        successors, predecessors = status.supersessions(dict.fromkeys(passages))
        successors += [text for text in self.fields["superseded_by"] if not status.is_blank(text)]
        predecessors += [text for text in self.fields["supersedes"] if not status.is_blank(text)]
        return successors, predecessors


def _content(page: _Page, name: PurePosixPath, warnings: list[str]) -> dict[str, Any]:
    title = _bare_title(page.title)
    decision = _decision(page)
    is_untitled = not title or bool(_PLACEHOLDER.match(title))
    is_stated = bool(page.fields["status"])
    if name.stem.lower().strip("_") in _INDEX_NAMES and not _is_whole_adr(page, name):
        raise NotAnAdr("It is an index or a README.")
    if is_untitled and title and (not decision or _is_unfilled(page, decision)):
        raise NotAnAdr("It is a template.")
    if not decision:
        if not (is_stated or page.having("background") or _number(name, page.title) is not None):
            raise NotAnAdr("It has neither a decision nor a status.")
        if page.having("decision") or not page.root.text():
            raise InvalidInput("Its decision is empty. Write it, and import again.")
        warnings.append("It has no section that gives the decision, so its whole text is used.")
        decision = page.head[-1].text(without=("status",)) or page.root.text()
    from_name = re.sub(r"^(?:adr)?[\d _-]*", "", _own_name(name), flags=re.I).replace("-", " ")
    tags = re.split(r"[,\n]", _plain_lines(page.first("tags")))
    return {
        "topic": slug("" if is_untitled else title) or slug(from_name) or slug(name.stem),
        "decision": decision,
        "reasoning": _reasoning(page, decision),
        "rejected": rejected_options(page.having("options", "comparison", "rejected"), decision),
        "author": shorten(_plain_lines(page.first("people")).replace("\n", ", "), 120),
        "tags": [shorten(tag, 60) for tag in tags if tag.strip()][:20],
        "details": {"title": shorten(title or from_name, 300)},
    }


def _plain_lines(text: str) -> str:
    return "\n".join(plain(line).lstrip("- ") for line in text.split("\n")[:40])


def _bare_title(title: str) -> str:
    for _ in range(2):
        if (prefix := _TITLE_PREFIX.match(title)) and title[prefix.end() :].strip():
            title = title[prefix.end() :].strip()
    return re.sub(r"^(?:superseded|deprecated|rejected|draft)(?= [A-Z]):? ", "", title)


def number_in_name(path: str) -> int | None:
    """7, for `0007-queues.md`, `ODH-ADR-007.md` and `7/index.md`. A date is no number."""
    name = _own_name(PurePosixPath(path))
    found = re.match(rf"(?:(?={_NUMBER})\D+)?(\d{{1,6}})(?!\d|-\d\d-\d\d)", name, re.IGNORECASE)
    return int(found[1]) if found else None


def _number(name: PurePosixPath, title: str) -> int | None:
    in_title = re.match(r"ADR\W{0,2}(\d{1,6})\b", title, re.IGNORECASE)
    return int(in_title[1]) if in_title else number_in_name(str(name))


def _own_name(name: PurePosixPath) -> str:
    return name.parent.name if name.stem.lower() in _INDEX_NAMES else name.stem


def _is_whole_adr(page: _Page, name: PurePosixPath) -> bool:
    """Some teams give each ADR a folder, with the text in its index or README."""
    if page.having("decision", "proposal") and _number(name, page.title) is not None:
        return True
    return bool(page.having("decision") and status.read_status(page.first("status")))


def _is_unfilled(page: _Page, decision: str) -> bool:
    prompts = r"^\W*(?:[\[{<]|describe|what is the change|this section)|[\[{<](?:title of )?option"
    has_date = re.search(r"\d", page.date())
    return bool(re.search(prompts, decision[:300], re.IGNORECASE)) or not has_date


def _decision(page: _Page) -> str:
    for role in ("decision", "proposal"):
        if texts := list(filter(None, map(_decision_text, page.having(role)[:10]))):
            return "\n\n".join(texts if role == "decision" else texts[:1])
    for section in page.sections[:10]:
        if _Y_STATEMENT.search(plain(" ".join(section.prose)[:3000])):
            return re.sub(r"(?is)^.{0,2000}?(?=[*_]{0,2}in the context of)", "", section.text())
    if page.fields["status"] and not page.having("decision"):
        return next((section.text() for section in page.having("summary")), "")
    return ""


def _decision_text(section: Section) -> str:
    label, inline = labelled(section.heading) or ("", "")
    stated = inline if role_of(label) and not role_of(inline) else ""
    return f"{stated}\n\n{section.text(without=_NOT_DECISION) or section.text()}".strip()


def _reasoning(page: _Page, decision: str) -> str:
    parts = []
    for section in sorted(page.having(*_REASONS)[:40], key=lambda s: _REASONS.index(s.role)):
        text = section.text(without=("decision", "options", "rejected", "comparison", "status"))
        if text and text not in decision:
            is_labelled = section.role in ("context", "consequences")
            parts.append(f"**{section.heading}**\n\n{text}" if is_labelled else text)
    return "\n\n".join(parts)


def _status(page: _Page, name: PurePosixPath, adr: Adr) -> str:
    if adr.superseded_by and not page.stated_statuses():
        return "superseded"
    marks = [page.title, page.first("title"), *page.notices()[:6], f"({name.parent.name})"]
    if str(page.front.get("draft")).lower() == "true":
        marks.append("Draft")
    marked = next(filter(None, map(status.marked_status, marks)), None)
    stated = {text: status.read_status(text) for text in page.stated_statuses()}
    read = list(filter(None, stated.values()))
    if adr.superseded_by and "rejected" not in read:
        return "superseded"
    if marked and (not read or (read[0] == "accepted" and marked != "proposed")):
        return marked
    if read:
        # Where front matter and text disagree, "accepted" is the claim that can do harm.
        return next((state for state in read if state != "accepted"), "accepted")
    if stated or (page.having("status") and not adr.supersedes):
        written = shorten(plain(next(iter(stated), "")[:LINE_PREFIX]), 60)
        adr.warnings.append(
            f'Its status "{written}" is not one that MAMA knows, so it counts as proposed. '
            "Write accepted, proposed, rejected, deprecated or superseded."
        )
        return "proposed"
    if not any(section.role for section in page.sections) and page.head[-1].children:
        adr.warnings.append(
            "MAMA knows none of its headings and found no status, so it counts as proposed. "
            'Add a line such as "Status: accepted".'
        )
        return "proposed"
    return "accepted"
