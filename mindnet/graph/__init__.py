"""The nodes and typed edges of a vault, loaded on demand."""
