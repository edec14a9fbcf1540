"""Backups: one ZIP file of what a table has stored, without its secrets."""
