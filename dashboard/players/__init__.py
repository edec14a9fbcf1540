"""The players' records."""
