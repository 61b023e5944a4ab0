"""Cosines that mean much the same whichever model made the vectors."""

from __future__ import annotations

import numpy as np

from mama_daemon.models import Model, Vectors

# Prompts and the decisions that they bear on. Any other pairing is unrelated.
_PAIRS = (
    ("move the workers to Redis", "job queue: Keep background jobs in Postgres"),
    ("save the price as a float", "money: Amounts are whole cents"),
    ("let people sign in with a password", "login: Single sign-on only"),
    ("write the dates in local time", "timestamps: Always store UTC"),
    ("put the photos on the server's disk", "uploads: Images go to object storage"),
    ("release on Friday evening", "deploys: Ship only on weekday mornings"),
)
_SAME_IN_TWO_LANGUAGES = ("The weather is cold today", "сегодня холодная погода")
# The default model's mean cosines for the unrelated pairs and for the related ones.
_UNRELATED, _RELATED = 0.036, 0.468


class Lens:
    """Puts a model's cosines on the default model's scale, so that its weights suit any model."""

    def __init__(self, model: Model) -> None:
        rows = model.embed([text for pair in (*_PAIRS, _SAME_IN_TWO_LANGUAGES) for text in pair])
        cosines = rows[:-2:2] @ rows[1:-2:2].T
        related = np.eye(len(_PAIRS), dtype=bool)
        self._unrelated = float(cosines[~related].mean())
        spread = float(cosines[related].mean()) - self._unrelated
        self._scale = (_RELATED - _UNRELATED) / max(spread, 0.02)
        # In log-odds. Stretching a narrow range of cosines stretches its noise too.
        self.doubt = max(float(np.log(self._scale)), 0.0)
        self.is_multilingual = bool(self.cosines(rows[-2:-1], rows[-1])[0] > 1.5 * _RELATED)

    def cosines(self, rows: Vectors, query: Vectors) -> Vectors:
        scaled = _UNRELATED + (rows @ query - self._unrelated) * self._scale
        return scaled.astype(np.float32, copy=False)
