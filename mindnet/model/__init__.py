"""Frozen data that the steps hand on. Named tuples, because they cost least at start-up and in the index."""
