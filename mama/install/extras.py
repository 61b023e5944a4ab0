"""The optional groups of dependencies. A test keeps them equal to those in pyproject.toml."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable
from importlib.util import find_spec

from mama.errors import InvalidInput, MamaError

# For each extra, its requirements by the module that each provides.
EXTRAS = {
    "sentence-transformers": {"sentence_transformers": "sentence-transformers"},
    "team": {"pgvector": "pgvector", "psycopg": "psycopg[binary]"},
}


def checked(names: Iterable[str]) -> list[str]:
    wanted = sorted({name.lower().replace("_", "-") for name in names})
    for name in wanted:
        if name not in EXTRAS:
            raise InvalidInput(f"There is no extra named {name!r}. Use {' or '.join(EXTRAS)}.")
    return wanted


def require_in_own_python(names: Iterable[str]) -> None:
    """MAMA installs nothing into a Python that is the user's: it says what to run."""
    needs = (need for name in names for need in EXTRAS[name].items())
    if missing := [requirement for module, requirement in needs if not find_spec(module)]:
        command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
        raise MamaError(f"This MAMA runs on your own Python. To add the extra, run: {command}")
