"""The command line: each command parses its arguments, calls one use case, and prints the result."""
