"""What the notes and nodes of one state of a vault are called in another."""

from functools import partial

from mindnet.engine.snapshot import Snapshot
from mindnet.model.graph import Node
from mindnet.vault.renames.boilerplate import Boilerplate
from mindnet.vault.renames.detection import UnpairedFiles, content_in, find_renames
from mindnet.vault.vault import Vault


class RenameMap:
    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        old, new = before.vault, after.vault
        differing = sorted(new.index.differing(old.index.ids))
        gone, came = _only_in(old, new, differing), _only_in(new, old, differing)
        renames = find_renames(gone, came, Boilerplate(new))
        self.renamed = {path: rename.to for path, rename in sorted(renames.items())}
        # The notes that were edited or renamed, as they were and are called.
        self.changed = {path: path for path in differing if old.has_note(path) and new.has_note(path)} | self.renamed
        self.edited = [path for path, now in self.changed.items() if path == now]
        self.removed = [path for path in gone.ids if path not in self.renamed]
        self.added = sorted(came.ids.keys() - self.renamed.values())
        self._ids: dict[str, str] = {}
        for first, second in self.changed.items():
            self._ids |= _same_nodes(before.graph.outline(first).nodes, after.graph.outline(second).nodes)
        self._earlier_ids = {now: was for was, now in self._ids.items()}

    def new_name(self, name: str) -> str:
        """Today's name for an earlier path or node. Any other text stays as it is."""
        return self._ids.get(name, name)

    def old_name(self, name: str) -> str:
        return self._earlier_ids.get(name, name)


def _only_in(vault: Vault, other: Vault, paths: list[str]) -> UnpairedFiles:
    return UnpairedFiles(
        {path: vault.index.ids[path] for path in paths if not other.has_note(path)}, partial(content_in, vault)
    )


def _same_nodes(old: tuple[Node, ...], new: tuple[Node, ...]) -> dict[str, str]:
    """By their headings. If those that are left have the same types in the same order, their headings were reworded."""
    before, after = ({node.id.removeprefix(node.file): node for node in nodes} for nodes in (old, new))
    pairs = [(node, after[name]) for name, node in before.items() if name in after]
    gone, came = (
        [node for name, node in one.items() if name not in other] for one, other in ((before, after), (after, before))
    )
    if [node.types for node in gone] == [node.types for node in came]:
        pairs += zip(gone, came, strict=True)
    return {first.id: second.id for first, second in pairs}
