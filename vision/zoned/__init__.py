"""Reads the cards that lie still in the zones of a game such as Tecken or bridge."""
