"""The root, the settings, the files, the index, and what a link resolves to."""
