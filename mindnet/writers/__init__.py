"""The use cases that write files, and the atomic write that they share. No other package writes a user's file."""
