"""One module for each way in which a vault can state edges, and their registry."""
