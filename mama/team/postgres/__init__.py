"""Sharing through a PostgreSQL server, which needs the `team` extra."""
