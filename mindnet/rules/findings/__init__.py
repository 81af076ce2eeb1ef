"""One module for each rule, or for a few rules that share a `find` function."""
