"""Slash commands that a hook answers in one step: each module has `run(event, arguments)`."""
