"""The live loop, and what it drives."""
