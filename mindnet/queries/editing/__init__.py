"""Answers an editor's questions about a position in a note, independently of the Language Server Protocol."""
