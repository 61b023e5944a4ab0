"""SQLite, which holds the truth. Internal."""
