"""Immutable data types that all layers share. They are named tuples, which are cheap to import and to cache."""
