"""Readers for the data that other apps and Obsidian plugins keep in a vault."""
