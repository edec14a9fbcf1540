"""Measures the referee against the simulated table. Only these modules see both its truth and the rulings."""
