"""Parses one note as a decision record: its status, its relations to other records, and its parts."""
