"""Finds Obsidian's config folder, and reads the JSON files in it."""

import os
from typing import Any

from mindnet.model.errors import MindnetError
from mindnet.model.names import NOTE_SUFFIXES
from mindnet.model.wording import either
from mindnet.sources.source import Source, read_configuration

USUAL_FOLDER = ".obsidian"
_VARIABLE = "MINDNET_OBSIDIAN_FOLDER"


class Obsidian:
    """Finds a vault's Obsidian config folder and reads its JSON files.

    The folder is recognised by its files, since users can rename it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self.notices: list[str] = []
        if named := os.environ.get(_VARIABLE):
            if named[0] != "." or not source.is_folder(named) or named not in source.names_in(""):
                raise MindnetError(
                    f"{_VARIABLE} is {named}, but {source.root} holds no such dot folder. Correct or unset it."
                )
            self.folder = named
            return
        folders = config_folders(source)
        # File times mean nothing in a clone, so the most recently used folder cannot be picked.
        self.folder = USUAL_FOLDER if not folders or source.is_file(f"{USUAL_FOLDER}/app.json") else folders[0]
        if others := [folder for folder in folders if folder != self.folder]:
            self.notices.append(
                f"Obsidian's config folder is taken to be {self.folder}, not {either(others)}."
                f" To choose, set {_VARIABLE}."
            )

    @property
    def exists(self) -> bool:
        return self._source.is_folder(self.folder)

    def json(self, name: str, notices: list[str]) -> dict[str, Any]:
        """Returns the contents of a JSON file in the config folder. A broken file gives a notice and an empty dict."""
        path = f"{self.folder}/{name}"
        if not self._source.is_file(path):
            return {}
        import json

        try:
            data = json.loads(read_configuration(self._source, path).strip() or "{}")
        except (MindnetError, ValueError, RecursionError):
            notices.append(f"{path} is not readable JSON, so it is skipped.")
            return {}
        return data if isinstance(data, dict) else {}


def unread_folders(source: Source) -> tuple[str, ...]:
    """Returns the names of the folders to skip at any depth. An Obsidian vault has none, as Obsidian shows them all."""
    return () if _is_obsidian_vault(source) else ("node_modules",)


def note_suffixes(source: Source) -> tuple[str, ...]:
    """Returns the extensions of notes. To Obsidian, an `.mdx` or `.markdown` file is an attachment."""
    return NOTE_SUFFIXES[:1] if _is_obsidian_vault(source) else NOTE_SUFFIXES


def _is_obsidian_vault(source: Source) -> bool:
    return source.is_folder(USUAL_FOLDER) or bool(config_folders(source))


def config_folders(source: Source) -> list[str]:
    """Returns the sorted names of the root's dot folders that hold Obsidian settings."""
    return [name for name in source.names_in("") if name[0] == "." and is_config_folder(source, name)]


def is_config_folder(source: Source, folder: str) -> bool:
    def holds(*names: str) -> bool:
        return any(source.is_file(f"{folder}/{name}") for name in names)

    if folder.rpartition("/")[2].startswith(USUAL_FOLDER):
        return holds("app.json", "core-plugins.json", "templates.json") or source.is_folder(f"{folder}/plugins")
    # Other programs have an app.json too.
    return holds("app.json") and holds("appearance.json", "core-plugins.json")
