"""Decoding, YAML parsing and byte-exact edits. Nothing here touches the disk."""
