"""The live page. It shows and asks, and never judges."""
