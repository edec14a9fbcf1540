"""Portable Bridge Notation, as programs and people really write it."""
