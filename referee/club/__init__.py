"""Tournaments: the draw, the standings and who plays where. See docs/reference/tournaments.md."""
