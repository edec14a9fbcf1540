"""Listens for the spoken call, and keeps the seconds around each race."""
