"""Referees a game that was filmed with a phone."""
