"""The changes that resolve findings. A rule names its module here, whose `changes` function builds them."""
