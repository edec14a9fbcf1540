"""Learns one particular deck from pictures of its cards, with numpy alone."""
