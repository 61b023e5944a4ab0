"""The YAML or TOML block at the top of a document."""

from __future__ import annotations

import re
from typing import Any

import yaml

from mama.errors import InvalidInput

MAX_LENGTH = 200_000
MAX_DEPTH = 16

_CLOSERS = {"---": r"^(?:---|\.\.\.)[ \t]*$", "+++": r"^\+\+\+[ \t]*$"}
_PAIR = re.compile(r"""^ {0,4}["']?([^\W\d][\w -]{0,40})["']?[ \t]?[:=](.*)$""", re.MULTILINE)
# The base loader leaves every value as text; the safe loader would read `0010` as 8.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split(text: str) -> tuple[dict[str, Any], str]:
    """The front matter's values (text, lists and mappings) and the rest of the document."""
    opener, _, rest = text.lstrip().partition("\n")
    closer = _CLOSERS.get(opener.rstrip())
    end = re.search(closer, rest, re.MULTILINE) if closer else None
    if not end:
        return {}, text
    block, body = rest[: end.start()], rest[end.end() :]
    values = _yaml(block) if opener.startswith("---") else None
    if values is None:
        # People write `title: ADR 3: Queues`, which is not YAML, and mean something clear.
        values = {key.strip(): value.strip().strip("\"'") for key, value in _PAIR.findall(block)}
    return (values, body) if values else ({}, text)


def _yaml(block: str) -> dict[str, Any] | None:
    if len(block) > MAX_LENGTH:
        raise InvalidInput(f"its front matter is over {MAX_LENGTH:,} characters. Shorten it.")
    try:
        if not _is_plain(block):
            return None
        values = yaml.load(block, Loader=_LOADER)
    except (yaml.YAMLError, ValueError):
        return None
    return values if isinstance(values, dict) else None


def _is_plain(block: str) -> bool:
    """False for aliases, which can multiply a few lines into gigabytes, and for deep nesting."""
    depth = 0
    for event in yaml.parse(block, Loader=_LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            return False
    return True


def as_list(value: Any) -> list[str]:
    """A value that people write as one text or as a list of them."""
    if isinstance(value, dict):
        value = list(value.values())
    items = value if isinstance(value, list) else [value]
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]
