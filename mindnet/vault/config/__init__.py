"""A vault's configuration: settings, dictionary files and exclusions."""
