"""What other apps and Obsidian's plugins keep in a vault."""
