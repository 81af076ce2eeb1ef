"""The data types of the graph: resolved links, nodes and edges."""

from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import Dialect, Link, note_name

Scope: TypeAlias = Literal["note", "section", "candidate"]
UNKNOWN_TYPE = "unknown"


class ResolvedLink(NamedTuple):
    """A link together with the file and section that it leads to, and its edge type."""

    file: str
    link: Link
    # The canonical edge type, its spelling in the note and its dialect. All None for a plain link.
    type: str | None
    spelled: str | None
    dialect: Dialect | None
    target: str | None
    # None where the link names no heading or block, or the target lacks it.
    target_section: int | None
    # Other files of the same name that lost to the target only by alphabetical order.
    rivals: tuple[str, ...]
    subpath_found: bool | None
    # A target that exists but is not a file of the vault: a folder, or a file outside it or in a dot folder.
    unlisted: str | None = None
    # The note that it starts from, if it is written in another file.
    source: str | None = None

    @property
    def is_missing(self) -> bool:
        return (self.target is None and self.unlisted is None) or self.subpath_found is False


class Node(NamedTuple):
    """A note, or a section of one, as a node of the graph."""

    id: str
    file: str
    section: int
    line: int
    heading: str | None
    # All its types. Reports show the first.
    types: tuple[str, ...]
    # The status by which it has fallen, if any.
    inactive: str | None
    # The statuses of its note. Most notes have one or none.
    statuses: tuple[str, ...] = ()
    # A decision record, one of its parts, or an entry of a decision log.
    is_record: bool = False
    # The note's own word for `inactive`, such as "reverted" for deprecated.
    own_word: str | None = None
    # An entry of a decision log.
    is_entry: bool = False
    # An entry's id, such as "D-12", and the start of its title. Both are empty unless the id has a prefix.
    entry_id: str = ""
    entry_title: str = ""

    @property
    def inactive_as_written(self) -> str | None:
        return self.own_word or self.inactive

    @property
    def type(self) -> str:
        return self.types[0]

    @property
    def label(self) -> str:
        name = note_name(self.file)
        if self.entry_id:
            return f"{self.entry_id} {self.entry_title}".strip()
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
    # Whether it comes from a phrase in a decision record, such as "Supersedes ADR-3", and not from a typed link.
    is_from_record: bool = False
    # Whether the link names a heading or block that the target lacks, so that the edge leads to the whole note.
    misses_subpath: bool = False


class Edge(NamedTuple):
    """An edge in its forward direction, with every place that states it. A symmetric edge runs as first stated."""

    source: str
    type: str
    target: str
    statements: tuple[Statement, ...]

    def other_end(self, node: str) -> str:
        return self.target if node == self.source else self.source
