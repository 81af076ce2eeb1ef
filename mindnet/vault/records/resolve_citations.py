"""Resolves citations such as "ADR-12" or `adr/0012-dns.md` in a line of text to records and log entries."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import commonprefix, dirname
from urllib.parse import unquote

from mindnet.model.names import fold
from mindnet.model.note import is_note
from mindnet.records.citation_prefilter import LineFilter
from mindnet.records.citation_text import ANY_CASE_PREFIXES, NUMBER, PATH, listed_after
from mindnet.records.file_names import naming_path
from mindnet.records.model import RecordName, RecordReference
from mindnet.vault.records.logs import Log
from mindnet.vault.records.record_collection import Record, RecordCollection
from mindnet.vault.records.relation_edges import SectionRef
from mindnet.vault.state import VaultState

_WEB_LINK = re.compile(r"(?:\[[^\[\]]{0,200}+\]\(<?)?(?P<address>https?://[^\s<>()\[\]\"'`]++)")
# A name such as Cosmos-SDK or CometBFT, or a word that points to another project, directly before a number.
_PROJECT_BEFORE = re.compile(
    r"(?<![\w-])(?P<name>[A-Z][a-z]++(?:-?[A-Z][A-Za-z]*+)++|[Uu]pstream|[Tt]heir)(?:['’]s)? \[?$"
)


class CitationResolver:
    def __init__(self, vault: VaultState) -> None:
        self._vault, self._collections, self._logs = vault, vault.records.collections, vault.logs.all

    def in_line(self, line: str, by: str) -> Iterator[tuple[int, int, SectionRef]]:
        """Yields the start column, end column and target of each unambiguous citation in a line of the file `by`."""
        return ((start, end, targets[0]) for start, end, targets in self.meanings(line, by) if len(targets) == 1)

    def meanings(self, line: str, by: str) -> Iterator[tuple[int, int, list[SectionRef]]]:
        """Yields the start column, end column and all possible targets of each citation in a line of the file `by`."""
        line = _WEB_LINK.sub(self._unless_foreign, line) if "://" in line else line
        taken: set[int] = set()
        for found in PATH.finditer(line):
            if record := self._record_at(found[0], by):
                taken.update(range(*found.span()))
                yield *found.span(), [SectionRef(record.path)]
        for first in NUMBER.finditer(line):
            if first.start() not in taken and not self._follows_another_project(first):
                for found in (first, *listed_after(first)):
                    start = first.start() if found is first else found.start("digits")
                    yield start, found.end(), self._numbered(first, found, by)

    def filter_for(self, targets: Iterable[tuple[str, int]]) -> LineFilter:
        """Returns a filter that passes at least the lines which name one of these records or entries."""
        prefixes, numbers, names = set[str](), set[str](), set[str]()
        for path, section in targets:
            if record := None if section else self._vault.record(path):
                own, digits = record.name or RecordName((), "")
                prefixes.update(own or (record.collection.prefixes - {"record"} if digits else ()))
                if not (digits and own and own[-1] in ANY_CASE_PREFIXES):
                    names.add(_start_of_name(record))
            elif (log := self._vault.logs.get(path)) and section in log.by_section:
                prefixes.add(log.prefix or "decision")
                digits = "".join(re.findall(r"\d+", log.by_section[section].id)[:1])
            else:
                continue
            numbers.update([str(int(digits))] if digits else ())
        return LineFilter(prefixes, numbers, names)

    def _unless_foreign(self, link: re.Match[str]) -> str:
        """Blanks a web address and its label, unless it leads into this vault's own repository."""
        folders = link["address"].lower().split("/")[3:]
        names = ("/".join(folders[at : at + 2]) for at in range(min(len(folders) - 1, 4)))
        return link[0] if any(map(self._vault.setup.is_own_repository, names)) else " " * len(link[0])

    def _follows_another_project(self, number: re.Match[str]) -> bool:
        found = _PROJECT_BEFORE.search(number.string, max(number.start() - 50, 0), number.start())
        top = self._vault.setup.repository or self._vault.root
        return found is not None and fold(found["name"]) not in fold(top.name)

    def _record_at(self, written: str, by: str) -> Record | None:
        """Returns the record that a path leads to, judged by its file's name and the folder directly above."""
        path = fold(unquote(written)).replace("\\", "/").rstrip("./-")
        folder, _, name = naming_path(path if is_note(path) else f"{path}.md").rpartition("/")
        folder = folder.rpartition("/")[2].strip(".")
        # A name such as "overview.md" may be that of any file.
        if not (folder or (is_note(path) and any(map(str.isdigit, name)))):
            return None
        fitting = [record for record in self._by_name.get(name, ()) if folder in ("", _folder_name(record))]
        if len(fitting) > 1:
            fitting = [record for record in fitting if fold(record.path).endswith(path.lstrip("./"))] or fitting
            fitting = [fitting[at] for at in _nearest([dirname(record.path) for record in fitting], by)]
        return fitting[0] if len(fitting) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[Record]]:
        """The records by their file's name, and by their number alone if it is padded, as in `adr/0007`."""
        found: dict[str, list[Record]] = {}
        for record in self._vault.records.by_path.values():
            digits = record.name.digits if record.name and not (record.name.prefix or record.is_companion) else ""
            for name in {fold(naming_path(record.path).rpartition("/")[2]), digits if digits[:1] == "0" else ""} - {""}:
                found.setdefault(name, []).append(record)
        return found

    def _numbered(self, first: re.Match[str], found: re.Match[str], by: str) -> list[SectionRef]:
        """Returns the records or log entries that a cited number may mean, preferring those nearest to the file `by`.

        `found` is the number's match. In a list such as "ADRs 9 and 12", `first` is the match that has the prefix.
        Otherwise it is `found` itself.
        """
        name = RecordName((first["prefix"].lower(),), found["digits"])
        tail = first["tail"] if found is first else ""
        homes: list[RecordCollection | Log] = [log for log in self._logs if _fits_log(first, log, by)]
        if not (first["area"] or tail[-1:].isalpha()):
            homes += [collection for collection in self._collections if _fits_collection(first, name, collection)]
        record = self._vault.records.by_path.get(by)
        own = record.collection if record else self._vault.logs.get(by)
        homes = [home for home in homes if home is own] or homes
        targets: list[SectionRef] = []
        for at in _nearest([dirname(home.path) if isinstance(home, Log) else home.folder for home in homes], by):
            if isinstance(home := homes[at], Log):
                written = f"{first['prefix']}{first['area'] or ''}-{found['digits']}"
                entries = home.find(written + tail) or (home.find(written) if tail[:1] == "." else [])
                # "D12" may be a colour or a spreadsheet cell, so it counts only if the log writes its own ids without a
                # hyphen.
                is_clear = first["gap"] or len(first["prefix"]) > 1
                entries = [entry for entry in entries if is_clear or entry.id[1].isdecimal()]
                targets += [SectionRef(home.path, entry.section) for entry in entries]
            else:
                records = home.find(RecordReference(0, 0, "", name=name), by) if home is own else home.numbered(name)
                targets += [SectionRef(record.path) for record in records]
        return targets


def _start_of_name(record: Record) -> str:
    """Returns a string to search for that any path to the record contains, such as "0007" for `0007-dns.md`."""
    name = fold(naming_path(record.path).rpartition("/")[2])
    return found[0] if (found := re.search(r"^0\d*+|[a-z\d_.-]{3,12}", name)) else ".md"


def _folder_name(record: Record) -> str:
    return fold(dirname(naming_path(record.path)).rpartition("/")[2]).strip(".")


def _fits_log(number: re.Match[str], log: Log, by: str) -> bool:
    """Whether a number has the prefix of the log's ids. Entries with bare numbers can be cited only inside the log."""
    prefix = number["prefix"].lower()
    return prefix == log.prefix or (prefix == "decision" and not log.prefix and by == log.path)


def _fits_collection(number: re.Match[str], name: RecordName, collection: RecordCollection) -> bool:
    prefix, is_padded = name.prefix[0], name.digits[0] == "0"
    # "RFC 7231" is the IETF's, and "decision 2" is mostly an item of some list.
    if not is_padded and ((prefix == "rfc" and number["gap"] != "-") or prefix in ("decision", "proposal", "record")):
        is_named_so = any(record.name and prefix in record.name.prefix for record in collection.numbered(name))
        return is_named_so and prefix != "rfc"
    return collection.could_have(name)


def _nearest(folders: list[str], file: str) -> list[int]:
    """Returns the indexes of the `folders` that are nearest to `file`: those with the longest common path."""
    depths = [len(commonprefix([folder.split("/"), file.split("/")[:-1]])) for folder in folders]
    return [at for at, depth in enumerate(depths) if depth == max(depths)]
