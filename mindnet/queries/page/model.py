"""The data types of the exported HTML page. A node refers to another by its index in `Page.nodes`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class PageFinding(NamedTuple):
    """All findings of one code at one node. `summary` replaces their messages, which may quote unpublished text."""

    code: str
    severity: str
    summary: str
    # The words that the published text shows at their places.
    quotes: list[str]
    lines: list[int]
    # The other nodes of the page that the findings are about.
    about: list[int]


class MissingStep(NamedTuple):
    side: Literal["reasons", "dependants"]
    question: str
    # The types of note that would answer it.
    wanted: str


class PageNode(NamedTuple):
    """One node as the page shows it. If its title is private, only `dependants` is set."""

    address: str = ""
    title: str = ""
    type: str = ""
    status: str = ""
    # "doubtful" is a node that rests at any depth on a fallen or disputed one, which is its `cause`.
    state: Literal["", "fallen", "disputed", "doubtful"] = ""
    cause: int | None = None
    reasons: Sequence[int] = ()
    dependants: Sequence[int] = ()
    # The nodes inside it, which fall with it.
    inside: Sequence[int] = ()
    # The nodes that supersede it directly, and those that remain after following all supersessions.
    successors: Sequence[int] = ()
    last_successors: Sequence[int] = ()
    amended_by: Sequence[int] = ()
    disputed_by: Sequence[int] = ()
    # The rest is set only for a node whose text is published.
    is_decision: bool = False
    # A record's number, unless its title has it.
    number: str = ""
    path: str = ""
    folder: str = ""
    date: str = ""
    html: str | None = None
    findings: Sequence[PageFinding] = ()
    missing: Sequence[MissingStep] = ()


class Page(NamedTuple):
    title: str
    nodes: list[PageNode]
    # Whether a note or a filter chose a part of the vault.
    is_narrowed: bool

    @property
    def notes_with_text(self) -> int:
        return len({node.path for node in self.nodes if node.html is not None})

    @property
    def titles_only(self) -> int:
        return sum(1 for node in self.nodes if node.address and node.html is None)
