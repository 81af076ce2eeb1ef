"""Runs the rules on snapshots of a vault, reuses their results after a change, and compares two snapshots."""
