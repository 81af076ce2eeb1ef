"""Proposed changes to notes: how they are described, built and verified. Nothing here writes a file."""
