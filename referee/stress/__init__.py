"""The Swedish speed game Stress."""
