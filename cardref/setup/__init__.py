"""The settings, and the set-up that fills them in."""
