"""Cameras, video files, buttons and lights, on one monotonic clock."""
