"""Decisions that were made in a conversation but never saved, and work that was left unfinished."""
