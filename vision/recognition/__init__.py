"""Finds and names the face-up cards in one picture."""
