"""The title, the name and the order by which a note is listed."""

import re

from mindnet.model.graph import Node
from mindnet.model.names import ESCAPABLE, fold
from mindnet.model.note import without_suffix
from mindnet.records.file_names import naming_path, record_name
from mindnet.records.model import phrase_of
from mindnet.vault.state import VaultState

_DIGITS = re.compile(r"(\d+)")
_CODE_OR_ESCAPE = re.compile(rf"(`[^`]*+`)|\\({ESCAPABLE})")


def title_of(vault: VaultState, node: Node) -> str:
    """Returns the title as a reader sees it, so a heading loses Markdown's backslash escapes."""
    title = written_title(vault, node)
    if "\\" not in title or (node.heading is None and vault.note(node.file).values("title")):
        return title
    return _CODE_OR_ESCAPE.sub(r"\1\2", title)


def written_title(vault: VaultState, node: Node) -> str:
    """Returns a section's heading, or a note's `title` property, else its title heading, else its file name."""
    if node.is_entry and (entry := vault.logs.entry_of(node)) and entry.title:
        return entry.title
    if node.heading is not None:
        return node.heading
    note, name = vault.note(node.file), filed_under(node)[1]
    first = note.sections[1].heading if len(note.sections) > 1 else ""
    # Many records have their parts at the same level as their title, or no title at all.
    record = vault.record(node.file) if node.is_record else None
    is_title = note.title or (record and (record.parsed.has_title or _repeats(first, name)))
    return " ".join(next(iter(note.values("title")), first if is_title and first else name).split())


def _repeats(heading: str, name: str) -> bool:
    """Whether the heading contains more than half of the words in the file name `name`."""
    words = set(phrase_of(name).split())
    return 2 * len(words.intersection(phrase_of(heading).split())) > len(words)


def filed_under(node: Node) -> tuple[str, str]:
    """Returns the folder and name to list a note under. A record with a folder to itself takes that folder's name."""
    is_numbered = node.is_record and record_name(node.file)
    folder, _, name = (naming_path(node.file) if is_numbered else without_suffix(node.file)).rpartition("/")
    return folder, name


def natural_order(node: Node) -> tuple[object, ...]:
    """Returns a sort key that orders by folder, then by name, with numbers by value: 9 comes before 10."""

    def key(name: str) -> tuple[list[str | int], str]:
        return [int(part) if at % 2 else part for at, part in enumerate(_DIGITS.split(fold(name)))], name

    folder, name = filed_under(node)
    return list(map(key, folder.split("/"))), key(name), node.file, node.section
