"""The command line, the settings, the live loop and the simulated table."""
