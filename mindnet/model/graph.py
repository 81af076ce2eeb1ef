"""Resolved links, nodes and edges."""

from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import Dialect, Link, note_name

Scope: TypeAlias = Literal["note", "section", "candidate"]
UNKNOWN_TYPE = "unknown"


class ResolvedLink(NamedTuple):
    file: str
    link: Link
    # The canonical name of the type as written, its spelling and its dialect. All None for a plain link.
    type: str | None
    spelled: str | None
    dialect: Dialect | None
    target: str | None
    # None where the link names no heading or block, or the target lacks it.
    target_section: int | None
    # Namesakes that lost to the target by the alphabet alone.
    rivals: tuple[str, ...]
    subpath_found: bool | None
    # What it leads to where that exists but is no file of the vault: a folder, or a file outside or in a dot folder.
    unlisted: str | None = None
    # The note that it leads from, where it is written in another file.
    source: str | None = None

    @property
    def is_missing(self) -> bool:
        return (self.target is None and self.unlisted is None) or self.subpath_found is False


class Node(NamedTuple):
    id: str
    file: str
    section: int
    line: int
    heading: str | None
    # Every name under which the node fits a slot, the one to show first.
    types: tuple[str, ...]
    # The status by which it has fallen, which also keeps it out of other notes' chains.
    inactive: str | None
    # Those of its note. Most notes have one or none.
    statuses: tuple[str, ...] = ()
    # A decision record, or one of its parts.
    is_record: bool = False
    # The note's own word for `inactive`, such as "reverted" for deprecated.
    own_word: str | None = None

    @property
    def inactive_as_written(self) -> str | None:
        return self.own_word or self.inactive

    @property
    def type(self) -> str:
        return self.types[0]

    @property
    def label(self) -> str:
        name = note_name(self.file)
        return name if self.heading is None else f"{name} › {self.heading}"


class Statement(NamedTuple):
    """One place that states an edge, in the direction in which it is written."""

    file: str
    line: int
    column: int
    section: int
    heading: str | None
    scope: Scope
    source: str
    type: str
    spelled: str
    written: str
    target: str
    target_file: str
    target_section: int
    # Read from a decision record's words, where no link has a type of its own.
    is_from_record: bool = False
    # The link names a heading or block that the target lacks, so the edge has fallen back on the whole note.
    misses_subpath: bool = False


class Edge(NamedTuple):
    """An edge in its forward direction. A symmetric one runs as its first statement does."""

    source: str
    type: str
    target: str
    statements: tuple[Statement, ...]

    def other_end(self, node: str) -> str:
        return self.target if node == self.source else self.source
