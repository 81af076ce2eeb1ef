"""Regular expressions that are compiled at first use, for the modules that every run imports."""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> object:
        # Once it is stored, Python finds the attribute without this method.
        found = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return found


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Returns a stand-in for `re.compile(pattern)` that compiles at first use. `re`'s functions do not accept it."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
