"""What lies behind the set-up page."""
