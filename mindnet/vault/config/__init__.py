"""All that a vault holds besides its notes: settings, dictionary files and exclusions."""
