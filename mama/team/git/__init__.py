"""Sharing through a folder of ADRs in the repository."""
