"""Collections of decision records: where they are, and which record a number means."""
