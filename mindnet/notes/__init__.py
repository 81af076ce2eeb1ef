"""Parses one note into sections, properties and links, without looking at the dictionary or other notes."""
