class VisionError(Exception):
    """A picture, a deck or the training art cannot be used. The message is one line for the user."""
