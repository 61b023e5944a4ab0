"""SessionEnd: keep what the conversation decided and did not save."""

from __future__ import annotations

from mama.events.event import Event, Reply

# The user is waiting for the host to exit.
_CAPTURE_SECONDS = 1.0


def handle(event: Event) -> Reply:
    if event.settings.capture and (path := event.text("transcript_path")):
        from mama.capture.keeping import capture

        capture(event.workspace, event.conversation, path, _CAPTURE_SECONDS)
    return Reply()
