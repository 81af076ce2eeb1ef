"""Nodes and typed edges: a neighbourhood on demand, or the whole."""
