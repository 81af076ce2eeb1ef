"""Renders the result of a command in an output format. renderers.py lists which formats each result has."""
