"""The HTML page: its renderer, and the script and style that the renderer puts into the one file."""
