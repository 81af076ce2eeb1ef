"""What is computed from the graph: validity, dependencies, cycles, and edges through transit notes."""
