"""Sizes past which input is refused. docs/vault.md lists them for users."""

MAX_FILE_BYTES = 10_000_000
MAX_YAML_CHARACTERS = 1_000_000
MAX_YAML_VALUES = 200_000
MAX_NESTING = 100
MAX_SLOTS = 10
# For the page that `export` writes. docs/page.md lists these.
MAX_PAGE_CHARACTERS = 25_000_000
MAX_PAGE_DEPENDENCIES = 200_000
