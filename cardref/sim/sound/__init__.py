"""Synthetic voices at a simulated table, to train and measure the recogniser of the call."""
