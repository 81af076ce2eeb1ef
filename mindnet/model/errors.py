class MindnetError(Exception):
    """Wrong use or bad input. The message names the cause, the place and the way out."""
