"""Functions from a result to text, JSON, Markdown and pictures."""
