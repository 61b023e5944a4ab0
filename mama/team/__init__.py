"""Sharing records with other people, through git or PostgreSQL. Internal."""
