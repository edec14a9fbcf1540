"""What all routes share: their arguments and their errors."""
