"""Finds and reads cards, and turns frames of a table into sightings."""
