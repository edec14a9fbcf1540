"""Watches a game of Stress: frames in, sightings out."""
