"""Learns the format in which a collection's records refer to each other, and formats new references to match."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mindnet.edits.change import ChangeRefused
from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.copy_style import closed
from mindnet.edits.lines import link_part
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.record_templates import without_number
from mindnet.edits.retarget_link import link_parts
from mindnet.model.note import note_name, without_suffix
from mindnet.records.file_names import naming_path
from mindnet.vault.records.record_collection import Record
from mindnet.vault.state import VaultState

# How many of the nearest records, or of a log's last entries, serve as models for an edit.
MOST_MODELS = 12
# How many links of neighbouring records are enough to tell their style.
_ENOUGH_LINKS = 30
_NUMBERED = re.compile(
    r"(?P<prefix>(?:[^\W\d_]{1,12}[- ]){0,3}?[^\W\d_]{0,12}?#?)(?P<digits>\d++)(?P<separator>[\W_]*+)"
)


class ReferenceStyle(NamedTuple):
    """The format of a reference to a record, such as `ADR-012`, a wikilink, or a Markdown link with the title."""

    # A format with the fields `file`, `stem`, `heading`, `title` (the heading without a number), `prefix` and `number`.
    label: str
    # The width to which the number is padded with zeros, or None for that of the record's file name.
    width: int | None = 0
    # For a link: "wikilink" or "inline". A bare number has none.
    form: str = ""
    starts_with_dot: bool = False
    # What stands in place of the file's own suffix, if anything does.
    suffix: str | None = None

    def text(self, vault: VaultState, source: str, target: str) -> str | None:
        """Returns the reference to `target` for the note `source`, or None if it cannot be named in this style."""
        style, record = NoteStyle(vault, source), vault.record(target)
        if self.form == "wikilink":
            name = style.wiki_target(target)
            return name and f"[[{name}]]"
        digits = record.name.digits if record and record.name else ""
        if not digits and "{number}" in self.label:
            return None
        heading = _heading_of(vault, target)
        label = self.label.format(
            file=posixpath.basename(target),
            stem=note_name(target),
            heading=heading,
            prefix=_prefix_of(target),
            title=without_number(heading, record) if record else heading,
            number=digits if self.width is None else (digits.lstrip("0") or "0").zfill(self.width),
        )
        if not self.form:
            return label
        if not (destination := style.destination(target)):
            return None
        destination = destination if self.suffix is None else without_suffix(destination) + self.suffix
        dot = "./" if self.starts_with_dot and not destination.startswith(".") else ""
        # Escaped characters stay. A bare one of these could end the label or a table's cell.
        label = re.sub(r"(\\.)|[][|\\]", r"\1", label)
        return f"[{label}]({dot}{destination})"


def style_of(text: str, target: Record) -> ReferenceStyle | None:
    """Infers the `ReferenceStyle` of `text`, which refers to `target`. Returns None for a URL or an unlinked title."""
    if text.startswith("[["):
        return ReferenceStyle("", form="wikilink")
    link = link_parts(text)
    label, width = _label_format(link["label"] if link else text, target)
    if not link:
        return ReferenceStyle(label, width) if "{title}" not in label else None
    destination = link["target"].strip("<>").partition("#")[0]
    if ":" in destination:
        return None
    suffix = ".html" if destination.endswith(".html") else None
    return ReferenceStyle(label, width, "inline", destination.startswith("./"), suffix)


def _label_format(label: str, target: Record) -> tuple[str, int | None]:
    if label.removeprefix("./") == posixpath.basename(target.path):
        return "{file}", 0
    found = _NUMBERED.match(label)
    if not (found and target.name and target.name.digits and int(found["digits"][:9]) == target.name.number):
        return "{stem}" if label == note_name(target.path) else "{title}", 0
    has_title = found.end() < len(label)
    if has_title and (label == note_name(target.path) or found["separator"] == "-"):
        return "{stem}", 0
    digits = found["digits"]
    width = None if digits == target.name.digits else len(digits) if digits.startswith("0") else 0
    title = closed(re.sub("[{}]", "", found["separator"]) + "{title}") if has_title else ""
    # Where a collection has several series, such as ADR-API-1 and ADR-UI-1, each record keeps its own prefix.
    has_own_prefix = found["prefix"] and found["prefix"] == _prefix_of(target.path)
    return f"{'{prefix}' if has_own_prefix else found['prefix']}{{number}}{title}", width


def _prefix_of(path: str) -> str:
    """Returns what stands before the number in a record's file name."""
    return re.split(r"\d", posixpath.basename(naming_path(path)), maxsplit=1)[0]


def title_section(draft: Draft, record: Record) -> int:
    """Returns the number of the section that holds a record's title, or 0 if it has none."""
    sections = draft.note.sections
    return int(record.parsed.has_title or (len(sections) > 1 and sections[1].level == 1))


def _heading_of(vault: VaultState, path: str) -> str:
    note, record = vault.note(path), vault.record(path)
    if note.title or (record and record.parsed.has_title):
        return note.sections[1].heading
    return next(iter(note.values("title")), note_name(path))


def neighbours(record: Record) -> list[Record]:
    """Returns the collection's other records, those nearest to this one in path order first."""
    records = sorted(record.collection.records, key=lambda other: other.path)
    own = next(at for at, other in enumerate(records) if other.path == record.path)
    return [other for at, other in sorted(enumerate(records), key=lambda pair: abs(pair[0] - own))[1:]]


def readable(builder: ChangeBuilder, records: Iterable[Record]) -> Iterator[tuple[Record, Draft]]:
    """Yields each record with its text, skipping any that cannot be read now."""
    for record in records:
        with suppress(ChangeRefused):
            yield record, builder.draft(record.path)


def model_drafts(builder: ChangeBuilder, records: Iterable[Record]) -> Iterator[Draft]:
    """Yields drafts of the first `MOST_MODELS` readable records, as examples whose style an edit can copy."""
    return (draft for _, draft in islice(readable(builder, records), MOST_MODELS))


def link_styles(builder: ChangeBuilder, record: Record) -> Iterator[ReferenceStyle]:
    """Yields the commonest style of the links between nearby records, and then a plain link that always works."""
    vault, counts = builder.graph.vault, Counter[ReferenceStyle]()
    linking = (other for other in (record, *neighbours(record)) if vault.note(other.path).links)
    for other, draft in readable(builder, linking):
        for link in vault.links.outgoing(other.path):
            target = vault.record(link.target) if link.target and link.target != other.path else None
            if target and (style := style_of(link_part(draft, link.link).text, target)) and style.form:
                counts[style] += 1
        if counts.total() >= _ENOUGH_LINKS:
            break
    # A label without the record's number is mostly a phrase of its sentence.
    yield from (style for style, _ in counts.most_common(1) if style.label != "{title}")
    # Without any link to go by, a collection outside Obsidian is read on GitHub.
    is_markdown = vault.setup.is_github or NoteStyle(vault, record.path).is_markdown
    yield ReferenceStyle("{heading}", form="inline" if is_markdown else "wikilink")
    yield ReferenceStyle("{stem}", form="inline")
