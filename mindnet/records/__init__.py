"""Reads a note as a decision record: its status, its relations and its parts."""
