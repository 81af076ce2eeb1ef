"""How a front end wants a result shown. A renderer heeds what applies to its format."""

from collections.abc import Callable
from typing import NamedTuple


class RenderOptions(NamedTuple):
    # A file gets everything, where a screen gets what fits.
    complete: bool = False
    # Of the screen, if the report goes to one.
    width: int | None = None
    with_paths: bool = False
    # With the score's arithmetic, the other matches and what is withheld.
    explains: bool = False
    # From a vault path to the path by which a reader will look for the file. By default they are the same.
    from_working_folder: Callable[[str], str] = str
    from_repository: Callable[[str], str] = str
    from_report: Callable[[str], str] = str
    # Takes what the user should hear of even if nobody reads the report.
    warn: Callable[[str], None] = lambda _: None
