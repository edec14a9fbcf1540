"""Microphones, and the sound tracks of films and clips."""
