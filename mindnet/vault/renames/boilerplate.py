"""Tells a note's own text from the lines that it shares with other notes, such as those of a template."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from mindnet.model.cached_method import cached_method
from mindnet.model.grouping import grouped
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.file_names import is_template
from mindnet.sources.source import read_or_none
from mindnet.vault.notes import text_or_empty
from mindnet.vault.state import VaultState

# How many notes on either side of a path are read to learn what is usual there.
_NEIGHBOURS = 20
# Unrelated stubs can both say "To be written".
_FEWEST_OWN_LETTERS = 20
# Without placeholders and numbers, a line with a date filled in equals the template's line.
_NO_WORDS = re.compile(r"\{\{[^{}\n]*+\}\}|<%[^%\n]*+%>|[^\w\n{<]++|(?<![^\W_])\d++|[_{<]")


def line_keys(text: str) -> list[str]:
    """Returns a key for comparing each line: its words in lower case, without spaces, numbers or placeholders."""
    return _NO_WORDS.sub("", text.lower()).split("\n")


class Boilerplate:
    """Finds the lines that notes share through templates, so that rename detection can ignore them."""

    def __init__(self, vault: VaultState) -> None:
        self._vault = vault

    def near(self, paths: Collection[str], *, but: Collection[str]) -> set[str]:
        """Returns the `line_keys` of boilerplate: lines in a template, or in two or more notes that sort near `paths`.

        The notes in `but` are not read.
        """
        others = [path for path in self._vault.notes.paths if path not in but]
        places = {bisect_left(others, path) for path in paths}
        beside = {path for at in places for path in others[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]}
        notes_by_line = Counter(line for path in beside for line in self._lines_in(path))
        in_templates = (self._lines_in(path) for path in self._templates if path not in but)
        return {line for line, count in notes_by_line.items() if count > 1}.union(*in_templates)

    def share_own_text(self, first: str, second: str, *, path: str) -> bool:
        """Whether two texts share distinctive prose: enough lines that occur in no note except the one at `path`."""
        lines = first.split("\n")
        prose = "\n".join(line for line in lines[frontmatter_length(lines) :] if not line.startswith("##"))
        shared = set(line_keys(prose)).intersection(line_keys(second))
        return (
            sum(len(line) for line in shared if self._notes_by_line.get(line, [path]) == [path]) >= _FEWEST_OWN_LETTERS
        )

    @cached_property
    def _templates(self) -> list[str]:
        return [path for path in self._vault.notes.paths if "templates/" in path.lower() or is_template(path)]

    @cached_property
    def _notes_by_line(self) -> dict[str, list[str]]:
        return grouped((line, path) for path in self._vault.notes.paths for line in self._lines_in(path))

    @cached_method
    def _lines_in(self, path: str) -> set[str]:
        return set(line_keys(text_or_empty(read_or_none(self._vault.source, path)))) - {""}
