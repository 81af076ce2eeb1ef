"""The error that is shown to users, with option names that each front end can spell in its own way."""

from collections.abc import Mapping
from typing import NamedTuple


class Option(NamedTuple):
    """The name of an option inside an error message, written as a Python parameter: `count_by`."""

    name: str


class MindnetError(Exception):
    """Raised for wrong use or bad input. The message names the cause, the place and the remedy."""

    def __init__(self, *parts: str | Option) -> None:
        """Builds the message from text and `Option` parts, kept apart so that a user's text is never taken for one."""
        self.parts = parts
        super().__init__(self.spelled({}))

    def spelled(self, spellings: Mapping[str, str]) -> str:
        """Returns the message with options named as `spellings` says, or else as command-line flags."""
        return "".join(
            spellings.get(part.name, f"--{part.name.replace('_', '-')}") if isinstance(part, Option) else str(part)
            for part in self.parts
        )
