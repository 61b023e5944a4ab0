"""Runs any model through the sentence-transformers library, which is an optional extra."""

from __future__ import annotations

import importlib.util
import os
import threading
from pathlib import Path

import numpy as np

from mama_daemon.models.model import THREADS, ModelError, Vectors

_WEIGHTS = ("*.safetensors", "pytorch_model.bin")


def has_weights(folder: Path) -> bool:
    return any(path.is_file() for name in _WEIGHTS for path in folder.rglob(name))


def is_installed() -> bool:
    return importlib.util.find_spec("sentence_transformers") is not None


def require_library(name: str) -> None:
    if not is_installed():
        raise ModelError(
            f"The model {name} needs the sentence-transformers backend, which is not installed",
            "To add it,",
            "setup --extra sentence-transformers",
        )


class TorchEncoder:
    def __init__(self, folder: Path) -> None:
        # Both are read as the libraries load: threads that wait must sleep, and be few.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        from sentence_transformers import SentenceTransformer

        importlib.import_module("torch").set_num_threads(THREADS)
        self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        # Each call changes the settings of the one tokenizer.
        self._lock = threading.Lock()

    def __call__(self, texts: list[str]) -> Vectors:
        with self._lock:
            rows = self._model.encode(texts, batch_size=8, show_progress_bar=False)
        return np.asarray(rows, np.float32)
