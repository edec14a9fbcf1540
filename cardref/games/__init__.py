"""What the live game leaves to each family of games."""
