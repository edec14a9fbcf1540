"""What games have in common if their cards are read as they lie still in fixed zones. No I/O, clock or thread."""
