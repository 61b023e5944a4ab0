"""How far syncing has got."""

from __future__ import annotations

from mama.store.facts import Facts


class Progress(Facts):
    def update(self, name: str, value: object) -> None:
        """Write only a change, so that a pass with nothing to do takes no lock."""
        if self.get(name) != value:
            self.set(name, value)
