"""Reading text as people save it, and the one atomic writer."""
