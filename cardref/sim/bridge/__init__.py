"""Four simulated players at bridge."""
