"""Reads a vault's files from the disk, an editor's buffers or git. No other package reads the vault."""
