"""The search that explains what the camera saw of the centre piles. See docs/developing/following.md."""
