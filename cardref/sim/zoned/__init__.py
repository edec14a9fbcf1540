"""What the simulated players of zoned games share."""
