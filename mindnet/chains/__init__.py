"""Matching and scoring: a graph and a template in, matches out."""
