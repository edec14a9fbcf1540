"""The game in hand, as the live loop drives it."""
