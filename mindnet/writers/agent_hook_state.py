"""Stores the agent hook's state between its calls in one conversation with a coding agent, in the cache folder."""

import json
import os
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindnet.index.store import cache_folder

if TYPE_CHECKING:
    from mindnet.engine.findings_checkpoint import SavedFindings

_KEPT_SECONDS = 30 * 24 * 60 * 60


class ConversationMemory:
    """Saves and loads the agent hook's state for one conversation, such as the findings at its start.

    Agents run hooks in parallel, so each value is a file of its own. A damaged file counts as missing.
    """

    def __init__(self, conversation: str) -> None:
        self._folder = cache_folder() / "conversations" / _file_name(conversation)

    def begin(self, project: Path) -> None:
        """Saves the project folder in which the conversation starts, and deletes conversations unused for 30 days."""
        import shutil

        self._save("project", str(project))
        for other in self._folder.parent.iterdir():
            with suppress(OSError):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(other)

    def first_folder(self) -> Path | None:
        """Returns the project folder that `begin` saved, or None."""
        return Path(saved) if (saved := self._load("project")) else None

    def save_noted(self, vault: Path, noted: "SavedFindings", words: list[str]) -> None:
        self._save(f"noted-{_file_name(str(vault))}", noted)
        self.save_words(vault, words)

    def noted(self, vault: Path) -> "SavedFindings | None":
        """Returns the vault's findings as `save_noted` saved them at the start, or None if there is no such copy."""
        noted: SavedFindings | None = self._load(f"noted-{_file_name(str(vault))}")
        return noted

    def has_noted(self, vault: Path) -> bool:
        return self.words(vault) is not None

    def save_words(self, vault: Path, words: list[str]) -> None:
        if words != self.words(vault):
            self._save(f"vault-{_file_name(str(vault))}", {"root": str(vault), "words": words})

    def words(self, vault: Path) -> list[str] | None:
        """Returns the saved words that a citation of the vault's records may contain, or None if none were saved."""
        saved = self._load(f"vault-{_file_name(str(vault))}")
        return saved["words"] if saved else None

    def vaults(self) -> list[Path]:
        """Returns the roots of the vaults for which this conversation has saved state."""
        return [Path(saved["root"]) for file in self._folder.glob("vault-*") if (saved := self._load(file.name))]

    def claim(self, *name: str) -> bool:
        """Returns True to the first caller with this name, in any process, and False to all others."""
        self._make_folder()
        try:
            (self._folder / _file_name(*name)).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def is_claimed(self, *name: str) -> bool:
        return (self._folder / _file_name(*name)).exists()

    def release(self, *name: str) -> bool:
        """Takes a claim back, and returns whether there was one."""
        try:
            (self._folder / _file_name(*name)).unlink()
        except FileNotFoundError:
            return False
        return True

    def _make_folder(self) -> None:
        # The files hold names and headings of private notes.
        for folder in (self._folder.parents[1], self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _save(self, name: str, value: object) -> None:
        self._make_folder()
        temporary = self._folder / f"{os.getpid()}.tmp"
        temporary.write_text(json.dumps(value))
        os.replace(temporary, self._folder / name)

    def _load(self, name: str) -> Any:
        with suppress(OSError, ValueError):
            return json.loads((self._folder / name).read_bytes())
        return None


def _file_name(*parts: str) -> str:
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
