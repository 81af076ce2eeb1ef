"""The four dictionary files to vocabulary, roles, templates, profiles and schema."""
