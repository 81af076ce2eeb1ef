"""Maps the paths and node ids of one snapshot to those of a later one, following renames."""

from mindnet.engine.snapshot import Snapshot
from mindnet.model.graph import Node
from mindnet.records.log_model import IdKey
from mindnet.vault.renames.boilerplate import Boilerplate
from mindnet.vault.renames.detection import UnpairedFiles, find_renames
from mindnet.vault.state import VaultState


class RenameMap:
    """Lists the notes added, removed, edited and renamed between two snapshots, and translates paths and node ids."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        old, new = before.vault, after.vault
        differing = sorted(new.index.changed_since(old.index.ids))
        removed, added = _only_in(old, new, differing), _only_in(new, old, differing)
        renames = find_renames(removed, added, Boilerplate(new))
        self.renamed = {path: rename.to for path, rename in sorted(renames.items())}
        # The old path and the new path of each note that was edited or renamed.
        self.changed = {path: path for path in differing if old.has_note(path) and new.has_note(path)} | self.renamed
        self.edited = [path for path, now in self.changed.items() if path == now]
        self.removed = [path for path in removed.ids if path not in self.renamed]
        self.added = sorted(added.ids.keys() - self.renamed.values())
        self._new_ids: dict[str, str] = {}
        for first, second in self.changed.items():
            self._new_ids |= _same_nodes(_by_name(before, first), _by_name(after, second))
        self._old_ids = {now: was for was, now in self._new_ids.items()}

    def new_name(self, name: str) -> str:
        """Returns the later path or node id for an earlier one. Any other text is returned unchanged."""
        return self._new_ids.get(name, name)

    def old_name(self, name: str) -> str:
        return self._old_ids.get(name, name)


def _only_in(vault: VaultState, other: VaultState, paths: list[str]) -> UnpairedFiles:
    return UnpairedFiles(
        {path: vault.index.ids[path] for path in paths if not other.has_note(path)}, vault.notes.content
    )


def _by_name(snapshot: Snapshot, path: str) -> dict[str | IdKey, Node]:
    """Returns a note's nodes by their heading. An entry of a log goes by its id instead, if no other has that."""
    log, outline = snapshot.vault.logs.get(path), snapshot.graph.outline(path)
    ids = {found[0].section: key for key, found in log.by_id.items() if len(found) == 1} if log and log.prefix else {}
    return {ids.get(node.section) or node.id.removeprefix(path): node for node in outline.nodes}


def _same_nodes(before: dict[str | IdKey, Node], after: dict[str | IdKey, Node]) -> dict[str, str]:
    """Maps a note's old node ids to its new ones, pairing the nodes that have the same heading or entry id.

    The remaining nodes are paired in order if their types agree, since then only the headings were reworded.
    """
    pairs = [(node, after[name]) for name, node in before.items() if name in after]
    removed, added = (
        [node for name, node in one.items() if name not in other] for one, other in ((before, after), (after, before))
    )
    if [node.types for node in removed] == [node.types for node in added]:
        pairs += zip(removed, added, strict=True)
    return {first.id: second.id for first, second in pairs}
