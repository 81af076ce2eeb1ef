"""A note as it is written. Lines count from 1, columns from 0 and in characters."""

from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.names import NOTE_SUFFIXES, value_name

Dialect: TypeAlias = Literal["callout", "rel", "property", "field", "list", "alias", "record", "discourse"]
# Those that can mean nothing but an edge.
EXPLICIT_DIALECTS = ("callout", "rel")
PropertyValue: TypeAlias = "str | list[PropertyValue] | dict[str, PropertyValue] | None"
# A dialect and the type as spelled. Some dialects count only if the vocabulary has the word, which a note
# cannot know, so a link keeps every claim on it, the narrowest first.
TypeLabel: TypeAlias = tuple[Dialect, str]
# `[[B]]`, `[text](B.md)`, or `[text][label]` with its destination elsewhere in the note.
LinkForm: TypeAlias = Literal["wikilink", "inline", "reference"]
# The property by which the Discourse Graphs plugin knows a note.
DISCOURSE_ID = "nodeinstanceid"


class Link(NamedTuple):
    line: int
    column: int
    length: int
    section: int
    path: str
    subpath: str
    type_labels: tuple[TypeLabel, ...]
    form: LinkForm = "wikilink"
    # The path and subpath as Obsidian reads them, in a link that was read as GitHub does and came out otherwise.
    fallback: tuple[str, str] | None = None

    @property
    def written(self) -> str:
        return f"{self.path}#{self.subpath}" if self.subpath else self.path

    @property
    def in_obsidian(self) -> "Link":
        return self._replace(path=self.fallback[0], subpath=self.fallback[1], fallback=None) if self.fallback else self


class Section(NamedTuple):
    """A heading with its sub-sections. Section 0 is the whole note."""

    line: int
    last_line: int
    level: int
    heading: str
    parent: int
    # None without a `[!section]` callout, empty for a bare one.
    declared_types: tuple[str, ...] | None
    has_own_text: bool
    # The `^id` that ends the heading and is no part of its text.
    block_id: str = ""


class Anchor(NamedTuple):
    """What a fragment can name on GitHub and the sections do not tell."""

    line: int
    section: int
    # The name in an HTML tag, or the text of a heading that is no section or whose section spells it otherwise.
    text: str
    is_heading: bool


class Fault(NamedTuple):
    code: str
    line: int
    column: int
    message: str
    # A column of the same line, the text there, and what to put in its place.
    remedy: tuple[int, str, str] | None = None


class Ignore(NamedTuple):
    code: str
    line: int
    section: int


class Note(NamedTuple):
    properties: dict[str, PropertyValue]
    tags: tuple[str, ...]
    sections: tuple[Section, ...]
    # Lower-case block id to the section that holds it.
    blocks: dict[str, int]
    links: tuple[Link, ...]
    faults: tuple[Fault, ...]
    ignores: tuple[Ignore, ...]
    # Of the property `status`, if there is one.
    status_line: int = 1
    anchors: tuple[Anchor, ...] = ()
    # The names in its `type::` fields.
    field_types: tuple[str, ...] = ()
    # All its links as GitHub reads them, or None where `links` says the same.
    github_links: tuple[Link, ...] | None = None

    def on_github(self) -> "Note":
        return self if self.github_links is None else self._replace(links=self.github_links, github_links=None)

    def values(self, key: str) -> list[str]:
        """A property's texts, whether it holds one or a list."""
        return texts_of(self.properties.get(key))

    def names(self, key: str) -> list[str]:
        return [name for text in self.values(key) if (name := value_name(text))] if key in self.properties else []

    @property
    def is_system(self) -> bool:
        """A report or a template, which stays out of the graph wherever it lies."""
        return any(status in ("system", "template") for status in self.names("status"))

    @property
    def other_names(self) -> list[str]:
        """Names that people link to, though Obsidian resolves none of them."""
        return [name for key in ("aliases", "alias", "title", "id") for name in self.values(key)]

    @property
    def title(self) -> int | None:
        """The number of the heading that stands for the note itself."""
        sections = self.sections
        if len(sections) > 1 and sections[1].level == 1 and all(later.level > 1 for later in sections[2:]):
            return 1
        return None


def texts_of(value: PropertyValue) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def is_note(path: str) -> bool:
    """Whether the name is that of a Markdown file. `Vault.has_note` tells whether a vault reads it as a note."""
    return path.lower().endswith(NOTE_SUFFIXES)


def without_suffix(path: str) -> str:
    """The path less `.md`, `.mdx` or `.markdown`."""
    return path.rpartition(".")[0] if is_note(path) else path


def note_name(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])
