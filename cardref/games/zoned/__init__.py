"""Zoned games at the live table."""
