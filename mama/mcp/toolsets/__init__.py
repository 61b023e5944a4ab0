"""MAMA's own tools, and other memory systems' tools as views of the same records."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from mama.errors import InvalidInput

if TYPE_CHECKING:
    from mama.mcp.tools import Toolset

NAMES = ("default", "mama", "hkc", "wake", "hub")


def load(name: str) -> Toolset:
    if name.lower() not in NAMES:
        raise InvalidInput(f"There is no toolset {name!r}. Use one of: {', '.join(NAMES)}.")
    toolset: Toolset = import_module(f"{__name__}.{name.lower()}").TOOLSET
    return toolset
