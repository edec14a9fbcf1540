"""The pages of any game of two centre piles."""
