"""Sizes past which input is refused. docs/vault.md lists them for users."""

MAX_FILE_BYTES = 10_000_000
MAX_YAML_CHARACTERS = 1_000_000
MAX_YAML_VALUES = 200_000
MAX_NESTING = 100
MAX_SLOTS = 10
