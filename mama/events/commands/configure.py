"""/mama:configure [KEY VALUE] [--project]"""

from __future__ import annotations

from mama import config
from mama.events.event import Event, Reply


def run(event: Event, arguments: str) -> Reply:
    words = [word for word in arguments.split() if word not in ("--project", "--show")]
    name, _, value = " ".join(words).removeprefix("--").replace("=", " ", 1).partition(" ")
    if value := value.strip().strip("\"'"):
        project = event.project.id if "--project" in arguments.split() else ""
        config.change(event.home, name, None if value == "--unset" else value, project)
    settings = config.Config(event.home).settings(event.project.id)
    text = settings.to_text(config.option_name(name) if name else "")
    text = "\n".join([text, *settings.problems])
    return Reply(text, text)
