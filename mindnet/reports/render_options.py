"""The options with which a front end asks for a report. Each renderer uses those that apply to its format."""

from collections.abc import Callable
from typing import NamedTuple


class RenderOptions(NamedTuple):
    # Show every item, as for a file. Otherwise long lists are cut to fit a screen.
    complete: bool = False
    # The terminal's width, if the report goes to a terminal.
    width: int | None = None
    with_paths: bool = False
    # With the score's arithmetic, the other matches and what is withheld.
    explains: bool = False
    # From a vault path to the path by which a reader will look for the file. By default they are the same.
    from_working_folder: Callable[[str], str] = str
    from_repository: Callable[[str], str] = str
    from_report: Callable[[str], str] = str
    # Receives warnings that the user should see even if only a program reads the report.
    warn: Callable[[str], None] = lambda _: None
