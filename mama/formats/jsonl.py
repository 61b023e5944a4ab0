"""JSON Lines: one record a line, with every field and link."""

from __future__ import annotations

import json
import re
from typing import Any

from mama.errors import InvalidInput
from mama.formats.reading import Progress, Reading, counted, numbered_lines
from mama.project import GLOBAL
from mama.records import Record


def write_line(record: Record) -> str:
    line = json.dumps(record.to_dict(), ensure_ascii=False)
    # Many programs break lines at these two.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def read(data: bytes, name: str, on_progress: Progress | None = None) -> Reading:
    reading = Reading()
    lines = numbered_lines(data, name, reading)
    if (items := _whole_document([line for _, line in lines])) is not None:
        for number, item in enumerate(counted(items, on_progress), 1):
            with reading.part(where := f"{name}, item {number}"):
                reading.add(where, _values(item))
        return reading
    for where, line in counted(lines, on_progress):
        with reading.part(where):
            reading.add(where, _values(_parsed(line)))
    return reading


def _whole_document(lines: list[str]) -> list[Any] | None:
    """The records of a file that is one JSON value: a list, or what `--json` prints."""
    try:
        value = _parsed("\n".join(lines))
    except InvalidInput:
        return None
    if isinstance(value, dict):
        value = value.get("results", [value] if len(lines) > 1 else None)
    return value if isinstance(value, list) else None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long, or it is nested too deep"
    raise InvalidInput(f"It is not JSON ({cause}). Write each record as an object on one line.")


def _values(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise InvalidInput('It is not a record. Write {"topic": "...", "decision": "..."}.')
    # Reading "Private" or "Status" as absent would publish a secret or accept a rejected choice.
    values = {re.sub(r"[ -]|(?<=[a-z])(?=[A-Z])", "_", k.strip()).lower(): item[k] for k in item}
    return {**values, "project": GLOBAL if values.get("project") == GLOBAL else ""}
