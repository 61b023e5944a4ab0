"""Every fix that a message suggests must run as written."""

from __future__ import annotations

from mama.install import runtime


def with_runnable_commands(message: str) -> str:
    """A plugin's user may have no `mama` on their PATH."""
    if "`mama " not in message:
        return message
    return message.replace("`mama ", f"`{runtime.mama_command()} ")
