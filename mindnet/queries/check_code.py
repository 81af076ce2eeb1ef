"""The part of `mindnet check` that finds citations of fallen decisions in source code and other non-note files.

The engine caches no results for these files.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.model.grouping import pair_by_key
from mindnet.rules.stale_citations import StaleCitations
from mindnet.text.decoding import Unreadable
from mindnet.vault.find_note import OTHER_FORMATS, NamedPlaces, places_under
from mindnet.vault.notes import text_or_empty


class CodeCheck:
    """Finds stale citations in the source files under the named paths, or in all of them if none is named."""

    def __init__(self, snapshot: Snapshot, given: list[str]) -> None:
        self._snapshot, self._stale = snapshot, StaleCitations(snapshot.graph)
        citations = self._stale.citations
        self._under = {name: citations.code.path_of(name) for name in given} if citations.has_records else {}
        self._given = given

    def notes(self) -> NamedPlaces:
        """Returns the notes under the paths that the user gave. Raises if a path has neither notes nor code."""
        vault = self._snapshot.vault
        try:
            return places_under(vault, self._given)
        except MindnetError:
            with_notes = [name for name in self._given if not self._has_only_code(name)]
            if with_notes == self._given:
                raise
        return places_under(vault, with_notes) if with_notes else NamedPlaces([], {})

    def _has_only_code(self, name: str) -> bool:
        """Whether the named file or folder has no notes, and mostly source code.

        False for a folder of documents in an unsupported format, so that checking it is an error and not a silent pass.
        """
        vault, under = self._snapshot.vault, self._under.get(name)
        if under is None or any(_is_under(path, under) for path in vault.notes.included_paths):
            return False
        files = [path for path in self._stale.citations.code_paths if _is_under(path, under)]
        programs = [path for path in files if not path.lower().endswith((".md", *OTHER_FORMATS))]
        return 2 * len(programs) > len(files) and any(_read(self._stale, path) is not None for path in programs)

    def covers(self, path: str) -> bool:
        """Whether the file is under one of the paths that the user gave. True if none was given."""
        return not self._given or any(under and _is_under(path, under) for under in self._under.values())

    def findings(self) -> list[Finding]:
        """Searches the files and returns a finding for each stale citation, including those whose severity is off."""
        return list(self._stale.in_code_files(filter(self.covers, self._stale.code_to_check())))

    def new_among(self, findings: list[Finding], before: Snapshot) -> list[Finding]:
        """Returns the findings that an earlier state lacked. A line that was moved or edited in place is not new."""
        if not findings:
            return []
        from mindnet.engine.rename_map import RenameMap

        earlier, names = StaleCitations(before.graph), RenameMap(before, self._snapshot)
        files, exists = {finding.file for finding in findings}, self._snapshot.vault.source.is_file
        listed = set(self._stale.citations.code_paths)
        gone = {path for path in earlier.code_to_check() if not (path in listed and exists(path))}
        old = [
            finding._replace(about=tuple(map(names.new_name, finding.about)))
            for finding in earlier.in_code_files(sorted(files.intersection(earlier.citations.code_paths) | gone))
        ]
        left, waiting = list(_with_text(findings, self._stale)), list(_with_text(old, earlier))
        # The same line in its file, then in another file, and last any line of its file that cites the same.
        for key in (attrgetter("finding.about", "text"), attrgetter("cited", "text"), attrgetter("finding.about")):
            waiting, left, _ = pair_by_key(waiting, left, key, key)
        return [line.finding for line in left]


def _is_under(path: str, folder: str) -> bool:
    if set(folder.split("/")) <= {".", ".."}:
        return not path.startswith("../" * (folder.count("..") + 1))
    return path == folder or path.startswith(f"{folder}/")


class _CitingLine(NamedTuple):
    finding: Finding
    cited: str
    text: str


def _read(stale: StaleCitations, path: str) -> bytes | None:
    with suppress(Unreadable):
        return stale.citations.code.read(path)
    return None


def _with_text(findings: list[Finding], stale: StaleCitations) -> Iterator[_CitingLine]:
    lines = cache(lambda path: text_or_empty(_read(stale, path)).split("\n"))
    for found in findings:
        yield _CitingLine(found, found.about[-1], "".join(lines(found.file)[found.line - 1 : found.line]).strip())
