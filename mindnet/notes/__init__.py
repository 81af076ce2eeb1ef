"""One note's text to its sections, properties and links. Knows no dictionary and no other note."""
