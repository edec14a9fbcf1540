"""Following hands and cards from frame to frame."""
