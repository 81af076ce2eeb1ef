"""Detects which notes were renamed between two states of a vault."""
