"""Choosing the camera, and the page that makes a phone one."""
