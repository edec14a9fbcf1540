"""The search that explains what the camera saw of the centre piles. docs/architecture.md gives the ideas."""
