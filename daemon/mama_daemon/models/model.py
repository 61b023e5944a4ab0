"""What every backend gives: texts in, unit vectors out."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mama.errors import MamaError
from mama.install.runtime import mama_command

Vectors = NDArray[np.float32]
Encoder = Callable[[list[str]], Vectors]

# MAMA shares the machine with an editor, a build and a test run.
THREADS = min(2, os.cpu_count() or 1)
# Far more than a model reads. Without the cut, a pasted megabyte would be tokenised for nothing.
MAX_CHARACTERS = 8192


class ModelError(MamaError):
    """The embedding model cannot be fetched or loaded."""

    def __init__(self, cause: str, fix: str = "", command: str = "daemon start") -> None:
        fix = fix or "Set MAMA_MODEL or the `model` setting to a hub name or a model's folder, then"
        super().__init__(f"{cause}. {fix} run `{mama_command()} {command}`.")


class Model:
    """A loaded model. Any thread may call `embed`."""

    def __init__(self, name: str, backend: str, encode: Encoder) -> None:
        self.name, self.backend, self._encode = name, backend, encode
        self.dim: int = encode(["ready"]).shape[1]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text. Words past the model's own token limit are not read."""
        if not texts:
            return np.empty((0, self.dim), np.float32)
        # The tokenizers refuse lone surrogates.
        clean = [text[:MAX_CHARACTERS].encode(errors="ignore").decode() for text in texts]
        row_of = {text: row for row, text in enumerate(dict.fromkeys(clean))}
        return unit(self._encode(list(row_of)))[[row_of[text] for text in clean]]


def unit(rows: Vectors) -> Vectors:
    """A copy of the rows, each of length one."""
    floats = rows.astype(np.float32)
    floats /= np.maximum(np.sqrt(np.einsum("ij,ij->i", floats, floats)), 1e-12)[:, None]
    return floats
