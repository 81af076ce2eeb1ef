"""Gathers hints for a vault in which no template applies to any note: useful types, and notes still to write."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from mindnet.chains.chain_ranking import AskedTypes
from mindnet.engine.run_rules import NoteResult
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Template
from mindnet.model.names import name_key
from mindnet.model.note import note_name
from mindnet.rules.findings.missing_targets import MissingTargets

MOST_UNWRITTEN = 5


class UnwrittenNote(NamedTuple):
    name: str
    linking_notes: int


class NothingChecked(NamedTuple):
    """The hints to show when no chain template applies to any note."""

    notes: int
    # The node types to which a template would apply.
    wanted: list[str]
    unwritten: list[UnwrittenNote]


def nothing_checked(graph: Graph, examined: dict[str, NoteResult], templates: list[Template]) -> NothingChecked | None:
    asked, paths = AskedTypes(templates), list(examined)
    # `is_asked` is about all templates, and these may be fewer.
    if any(note.is_asked and asked.include_any(graph.outline(path).nodes) for path, note in examined.items()):
        return None
    wanted = Counter(name for slot in asked.slots for name in slot.node_types)
    return NothingChecked(len(paths), [name for name, _ in wanted.most_common()], most_linked_unwritten(graph, paths))


def most_linked_unwritten(graph: Graph, paths: Iterable[str]) -> list[UnwrittenNote]:
    """Returns the missing notes that the most notes link to. Attachments and aliases do not count as missing."""
    targets = MissingTargets(graph)
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for path in paths:
        missing = (found for found in graph.vault.links.outgoing(path) if found.is_missing and found.target is None)
        names = {name_key(found.link.path): found.link.path for found in missing if not targets.names_no_note(found)}
        names.pop("", None)
        counts.update(names.keys())
        for key, name in names.items():
            spellings.setdefault(key, name)
    ranked = sorted(counts, key=lambda key: (-counts[key], key))
    unwritten = (key for key in ranked if not targets.guesses.by_other_name(spellings[key]))
    return [UnwrittenNote(note_name(spellings[key]), counts[key]) for key in islice(unwritten, MOST_UNWRITTEN)]
