"""Edits for an editor to apply, each proved by reading the result again. Nothing here writes a file."""
