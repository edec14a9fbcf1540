"""Games of two centre piles at the live table."""
