"""The club's data: backups, and what is kept of each player."""
