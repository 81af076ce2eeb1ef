"""Matches chain templates against the graph, and scores the matches."""
