"""Two simulated players of Stress or Speed."""
