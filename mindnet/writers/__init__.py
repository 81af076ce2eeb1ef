"""The use cases that write, and the one writer. No other package writes a user's file."""
