"""Stores the rules' results for a whole vault between runs, and loads those that are still valid."""

from collections.abc import Collection
from typing import NamedTuple

from mindnet.engine.invalidation import unaffected_results
from mindnet.engine.run_rules import NoteResult
from mindnet.graph.footprints import Footprint, footprint, graph_change
from mindnet.graph.graph import Graph
from mindnet.index.store import Store, pack, sealed, unpack, unsealed
from mindnet.rules.rule import Rule
from mindnet.vault.vault import Contents

# Writing all findings again costs about as much as examining this share of the notes.
_WORTH_SAVING = 0.01


class _Saved(NamedTuple):
    contents: Contents
    # Packed, since a run reads only those near a change.
    footprints: dict[str, bytes]
    examined: dict[str, NoteResult]


class FindingsCache:
    def __init__(self, store: Store, key: str, graph: Graph) -> None:
        self._store, self._graph = store, graph
        self._key = f"findings {key}".encode(errors="replace")
        # The stored footprints that are still valid.
        self._footprints: dict[str, bytes] = {}
        self._loaded_count = 0

    def load(self, rules: Collection[Rule]) -> dict[str, NoteResult]:
        """Returns the stored results of the notes that no change since the last run can have affected."""
        vault = self._graph.vault
        saved: _Saved | None = unsealed(self._store.get(self._key), vault.identity)
        if saved is None:
            return {}
        self._footprints, kept = saved.footprints, saved.examined
        edited = vault.differing(saved.contents)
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
        footprints = {path: self.take_footprint(path) for path in vault.paths}
        self._store.save_apart(self._key, sealed(_Saved(vault.contents, footprints, examined), vault.identity))
        self._loaded_count = len(examined)

    def take_footprint(self, path: str) -> bytes:
        if path not in self._footprints:
            self._footprints[path] = pack(tuple(footprint(self._graph, path)))
        return self._footprints[path]

    def _footprint(self, path: str) -> Footprint:
        return Footprint(*unpack(self._footprints[path])) if path in self._footprints else Footprint()
