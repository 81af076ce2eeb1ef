"""Reuses the rules' results for the notes that a change cannot have affected, in memory and between runs."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from mindnet.engine.run_rules import NoteResult
from mindnet.graph.change_detection import Footprint, GraphChange, footprint, graph_change
from mindnet.graph.graph import Graph
from mindnet.index.store import pack, unpack
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.rules.rule import ChangeContext, Rule
from mindnet.vault.state import VaultFingerprint

# Writing all findings again costs about as much as examining this share of the notes.
_WORTH_SAVING = 0.01
# Following a change this many steps for each kept note costs about as much as examining them all again.
_STEPS_PER_NOTE = 20


def unaffected_results(
    kept: dict[str, NoteResult], graph: Graph, change: GraphChange, rules: Collection[Rule]
) -> dict[str, NoteResult]:
    """Returns the earlier results that the change cannot have affected, according to each rule's `scope`."""
    stale = change.relinked | (change.neighbours if any(rule.scope != "note" for rule in rules) else set())
    left = dict(kept)
    for path in stale:
        left.pop(path, None)

    def earlier_findings(code: str) -> Iterator[tuple[str, Finding]]:
        return ((path, found) for path, note in kept.items() for found in note.findings if found.code == code)

    for scope in dict.fromkeys(rule.scope for rule in rules if callable(rule.scope)):
        affected = iter(scope(ChangeContext(graph, change, earlier_findings)) if left else ())
        for path in islice(affected, _STEPS_PER_NOTE * len(left)):
            left.pop(path, None)
        if next(affected, None) is not None:
            return {}
    return left


class _Saved(NamedTuple):
    fingerprint: VaultFingerprint
    # Packed, since a run reads only those near a change.
    footprints: dict[str, bytes]
    examined: dict[str, NoteResult]


class FindingsCache:
    """Saves the rules' results for a whole vault in the index, and loads those that are still valid in a later run."""

    def __init__(self, key: str, graph: Graph) -> None:
        self._graph = graph
        self._key = f"findings {key}".encode(errors="replace")
        # The stored footprints that are still valid.
        self._footprints: dict[str, bytes] = {}
        self._loaded_count = 0

    def load(self, rules: Collection[Rule]) -> dict[str, NoteResult]:
        """Returns the stored results of the notes that no change since the last run can have affected."""
        vault = self._graph.vault
        saved: _Saved | None = vault.index.load(self._key, vault.compute_identity())
        if saved is None:
            return {}
        self._footprints, kept = saved.footprints, saved.examined
        edited = vault.changed_since(saved.fingerprint)
        if len(edited) > len(kept) // 2:
            self._footprints = {}
            return {}
        if edited:
            change = graph_change(self._graph, edited, self._footprint)
            kept = unaffected_results(kept, self._graph, change, rules)
            for path in change.relinked:
                self._footprints.pop(path, None)
        self._loaded_count = len(kept)
        return kept

    def save(self, examined: dict[str, NoteResult]) -> None:
        """Stores the results of all included notes, unless nearly all of them came from the cache."""
        if len(examined) - self._loaded_count <= _WORTH_SAVING * len(examined):
            return
        vault = self._graph.vault
        footprints = {path: self.take_footprint(path) for path in vault.notes.paths}
        vault.index.save(self._key, vault.compute_identity(), _Saved(vault.fingerprint, footprints, examined))
        self._loaded_count = len(examined)

    def take_footprint(self, path: str) -> bytes:
        if path not in self._footprints:
            nodes, *rest = footprint(self._graph, path)
            # Plain tuples pickle several times faster.
            self._footprints[path] = pack((list(map(tuple, nodes)), rest))
        return self._footprints[path]

    def _footprint(self, path: str) -> Footprint:
        if path not in self._footprints:
            return Footprint()
        nodes, rest = unpack(self._footprints[path])
        return Footprint(tuple(map(Node._make, nodes)), *rest)
