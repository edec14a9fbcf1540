"""Cards, tables and hands drawn by code, for training pictures and for the simulated table."""
