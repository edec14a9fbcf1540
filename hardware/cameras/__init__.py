"""Cameras, whose frames are stamped on the monotonic clock."""
