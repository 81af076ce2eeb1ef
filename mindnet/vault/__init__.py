"""One state of a vault: its settings, notes, decision records and links."""
