"""Decides which files an outside program may learn of: none that is excluded, and none outside the vault."""

import re
from functools import cache

from mindnet.edits.change import Change
from mindnet.model.errors import MindnetError
from mindnet.model.wording import quoted
from mindnet.sources.vault_root import vault_paths
from mindnet.vault.find_note import find_note
from mindnet.vault.state import VaultState

_BEFORE_PATH = re.compile(r'^|[\s("]')
_NOTE_SUFFIX = re.compile(r"\.(?:md|markdown)", re.IGNORECASE)


class Sharing:
    """Guards what the MCP server reveals. A file is "hidden" if the settings exclude it or it is outside the vault."""

    def __init__(self, vault: VaultState) -> None:
        self._vault = vault
        self.is_hidden = cache(self._is_hidden)

    def _is_hidden(self, name: str) -> bool:
        """Whether a vault path, or the file of a node's id, is excluded or leads out of the vault."""
        vault = self._vault
        files = [name[:at] for at, mark in enumerate(name) if mark == "#" and vault.has_note(name[:at])]
        path = files[-1] if files and not vault.has_note(name) else name
        real = (vault.root / path).resolve()
        if not real.is_relative_to(vault.root):
            return True
        return vault.is_excluded(path) or vault.is_excluded(real.relative_to(vault.root).as_posix())

    def require(self, *names: str | None) -> None:
        """Raises `MindnetError` if a name means a hidden file. The error is the same whether or not the file exists."""
        for name in filter(None, names):
            if "\0" in name or any(map(self.is_hidden, self._paths_meant(name))):
                raise not_shared(name)

    def require_change(self, change: Change) -> Change:
        """Returns the change, or raises `MindnetError` if it would write a hidden file."""
        if any(map(self.is_hidden, {edit.path for edit in change.edits} | {file.path for file in change.new_files})):
            raise MindnetError("Nothing was changed: this would write a file that is excluded or outside the vault.")
        return change

    def names_hidden_note(self, text: str) -> bool:
        """Whether the text contains the path of a hidden note. Paths may have spaces, so each word start is tried."""
        starts = [found.end() for found in _BEFORE_PATH.finditer(text)]
        parts = (text[start : end.end()] for end in _NOTE_SUFFIX.finditer(text) for start in starts)
        return any(self._vault.has_note(part) and self.is_hidden(part) for part in parts)

    def _paths_meant(self, name: str) -> list[str]:
        # `show` takes a line after a colon.
        paths = [
            path for given in {name, name.partition(":")[0]} for path in (given, *vault_paths(self._vault.root, given))
        ]
        try:
            return [*paths, find_note(self._vault, name)[0]]
        except MindnetError:
            return paths


def not_shared(name: str) -> MindnetError:
    return MindnetError(f"{quoted(name)} names nothing in the vault, or something that is excluded.")
