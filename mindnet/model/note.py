"""A parsed note, before any link is resolved. Lines count from 1, columns from 0 and in characters."""

from bisect import bisect_right
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.names import NOTE_SUFFIXES, value_name

Dialect: TypeAlias = Literal["callout", "rel", "property", "field", "list", "alias", "record", "discourse"]
# The dialects whose syntax can only mean an edge, whatever the vocabulary says.
EXPLICIT_DIALECTS = ("callout", "rel")
PropertyValue: TypeAlias = "str | list[PropertyValue] | dict[str, PropertyValue] | None"
# A possible edge type of a link: the dialect, and the word as spelled. Some dialects count only if the vocabulary
# has the word, which the parser cannot know, so a link keeps all its labels, the nearest first.
TypeLabel: TypeAlias = tuple[Dialect, str]
# `[[B]]`, `[text](B.md)`, or `[text][label]` with its destination elsewhere in the note.
LinkForm: TypeAlias = Literal["wikilink", "inline", "reference"]
# A top-level property, one under `metadata`, `key:: value`, `Status: value`, or a line that begins with "Superseded".
FieldForm: TypeAlias = Literal["property", "metadata", "field", "label", "banner"]
# The properties that may also stand under the property `metadata`.
METADATA_KEYS = ("type", "status")
# The type of the edge to a successor that a status or a banner names.
SUCCESSOR_EDGE = "superseded_by"
# The property in which the Discourse Graphs plugin stores a note's id.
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
    # For a link parsed by GitHub's rules: the path and subpath by Obsidian's rules, if they differ.
    fallback: tuple[str, str] | None = None

    @property
    def written(self) -> str:
        return f"{self.path}#{self.subpath}" if self.subpath else self.path

    @property
    def in_obsidian(self) -> "Link":
        """This link as Obsidian would parse it, for a link that was parsed by GitHub's rules."""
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


class Field(NamedTuple):
    """A key and one value from a property, an inline field, a `Status:` line or a banner, with the value's position.

    For a status, `value` is only the status itself, such as "Done", without the text around it.
    """

    key: str
    value: str
    line: int
    column: int
    form: FieldForm
    section: int = 0
    is_list_item: bool = False
    # The line and column of each link after "Superseded by".
    successors: tuple[tuple[int, int], ...] = ()


class Anchor(NamedTuple):
    """A target for a GitHub `#fragment` link that `Note.sections` lacks, such as an HTML id or a heading in a quote."""

    line: int
    section: int
    # The id or name in an HTML tag, or the heading's Markdown text.
    text: str
    is_heading: bool


class Fault(NamedTuple):
    """A syntax problem that the parser found in a note."""

    code: str
    line: int
    column: int
    message: str
    # The fix, if one is known: a column of the same line, the old text there, and the new text.
    remedy: tuple[int, str, str] | None = None


class Ignore(NamedTuple):
    """A request in a note, by a comment or a property, to silence the findings with one code."""

    code: str
    line: int
    section: int


class Note(NamedTuple):
    properties: dict[str, PropertyValue]
    tags: tuple[str, ...]
    sections: tuple[Section, ...]
    # Maps each lower-case `^block` id to the section that holds it.
    blocks: dict[str, int]
    links: tuple[Link, ...]
    faults: tuple[Fault, ...]
    ignores: tuple[Ignore, ...]
    # Each value of the property `status`, then the fields and banners of the body.
    fields: tuple[Field, ...] = ()
    # The last line on which a banner still applies to the whole note. 0 if the note has no banner.
    banner_limit: int = 0
    anchors: tuple[Anchor, ...] = ()
    # The values of its `type::` fields.
    field_types: tuple[str, ...] = ()
    # All its links by GitHub's rules, or None if they equal `links`.
    github_links: tuple[Link, ...] | None = None
    # Whether it ends in code or HTML that is never closed, so that a paragraph added at the end would be part of that.
    ends_in_open_block: bool = False

    def on_github(self) -> "Note":
        """Returns the note with its links as GitHub reads them."""
        return self if self.github_links is None else self._replace(links=self.github_links, github_links=None)

    def values(self, key: str) -> list[str]:
        """Returns a property's texts as a list, whether it holds one or several."""
        texts = texts_of(self.properties[key]) if key in self.properties else []
        if not texts and key in METADATA_KEYS and isinstance(metadata := self.properties.get("metadata"), dict):
            return texts_of(metadata.get(key))
        return texts

    def names(self, key: str) -> list[str]:
        """Returns a property's values as normalized names."""
        return [name for text in self.values(key) if (name := value_name(text))]

    def section_at(self, line: int) -> int:
        """Returns the number of the last section that starts at or above this line."""
        return max(bisect_right(self.sections, line, key=lambda section: section.line) - 1, 0)

    def is_at_head(self, field: Field) -> bool:
        """Returns whether the field is a `key:: value` line that applies to the whole note.

        Such a line is not a list item, and comes before the first heading or in the title's own section.
        """
        return field.form == "field" and not field.is_list_item and field.section in (0, self.title)

    @property
    def is_system(self) -> bool:
        """Whether its status marks it as a report or a template, which stays out of the graph."""
        return any(status in ("system", "template") for status in self.names("status"))

    @property
    def other_names(self) -> list[str]:
        """The note's `aliases`, `title` and `id` properties. People link to these, though Obsidian resolves none."""
        return [name for key in ("aliases", "alias", "title", "id") for name in self.values(key)]

    @property
    def title(self) -> int | None:
        """The section number of the title: 1 if the note starts with its only level-1 heading, else None."""
        sections = self.sections
        if len(sections) > 1 and sections[1].level == 1 and all(later.level > 1 for later in sections[2:]):
            return 1
        return None


def texts_of(value: PropertyValue) -> list[str]:
    """Returns the non-empty strings in a property value, which may be a single value or a list."""
    items = value if isinstance(value, list) else [value]
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def is_note(path: str) -> bool:
    """Returns whether the path has a Markdown suffix. The vault may still exclude the file."""
    return path.lower().endswith(NOTE_SUFFIXES)


def without_suffix(path: str) -> str:
    """Returns the path without `.md`, `.mdx` or `.markdown`."""
    return path.rpartition(".")[0] if is_note(path) else path


def note_name(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])
