"""Reads a vault from git: at a commit, or as staged."""
