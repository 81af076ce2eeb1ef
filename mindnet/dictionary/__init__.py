"""Parses the four dictionary files into vocabulary, roles, templates, profiles and schema."""
