"""Where a missing note goes, which type it gets, and what it says."""

import json
import os
import posixpath
import re
from collections import Counter
from datetime import date
from hashlib import sha256
from pathlib import Path

from mindnet.dictionary.files import NOTE_TEMPLATE, VAULT_FOLDERS
from mindnet.model.dictionary import WILDCARD, Dictionary
from mindnet.model.errors import MindnetError
from mindnet.model.names import fold, name_key, nfc
from mindnet.model.note import is_note, note_name
from mindnet.model.wording import quoted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.sources.named_files import NamedFile, builtin, in_settings
from mindnet.sources.obsidian import Obsidian
from mindnet.text.yaml_edit import yaml_text
from mindnet.vault.links.resolver import Resolver
from mindnet.vault.vault import Vault

# Vaults travel between systems, so a name must be good on all of them.
_BAD_NAME = re.compile(
    r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]|^$|^\.|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_PLACEHOLDER = re.compile(r"\{\{\s*(title|type|date|id)\s*\}\}")


class CannotCreate(Exception):
    """The message says why."""


class NewNotes:
    def __init__(self, vault: Vault, today: date) -> None:
        self._vault = vault
        self._today = today
        self._app = Obsidian(vault.source).json("app.json", [])
        self._template = _read_template(vault)
        # For each folder, how the disk or the plan spells those in it, by their own and by their folded name.
        self._spellings: dict[str, dict[str, str]] = {}

    def path_for(self, name: str, source: str) -> str:
        """As Obsidian would place it on a click."""
        name = nfc(name if is_note(name) else f"{name}.md")
        here, location = posixpath.dirname(source), self._app.get("newFileLocation")
        folder = here if name.startswith(("./", "../")) else ""
        if "/" not in name:
            folder = here if location == "current" else self._chosen_folder() if location == "folder" else ""
        path = posixpath.normpath(posixpath.join(folder.strip("/"), name.lstrip("/")))
        if path.startswith("../"):
            raise CannotCreate("it would lie outside the vault")
        if not _is_portable(path):
            raise CannotCreate("that is not a name that a note can have on every system")
        file = self.file_for(path)
        if not Path(os.path.realpath(file)).is_relative_to(self._vault.root):
            raise CannotCreate("it would lie outside the vault")
        path = nfc(file.relative_to(self._vault.root).as_posix())
        if path in self._vault.exclusions:
            raise CannotCreate("that place is excluded, or holds the dictionary")
        self._check_links(name, source, path)
        return path

    def file_for(self, path: str) -> Path:
        """`a/` beside `A/` cannot be synced to a disk that ignores case, so the first spelling of a folder stays."""
        *parts, name = path.split("/")
        folder = ""
        for part in parts:
            if folder not in self._spellings:
                names = self._vault.source.names_in(folder)[::-1]
                self._spellings[folder] = {key(found): found for key in (fold, nfc) for found in names}
            spellings = self._spellings[folder]
            folder = posixpath.join(folder, spellings.get(nfc(part)) or spellings.setdefault(fold(part), part))
        return self._vault.root / folder / name

    def _chosen_folder(self) -> str:
        setting = self._app.get("newFileFolderPath")
        folder = posixpath.normpath(setting.strip("/")) if isinstance(setting, str) else "."
        if folder != "." and not _is_portable(folder):
            raise CannotCreate(f"Obsidian's folder for new notes (newFileFolderPath) cannot be {quoted(folder)}")
        return folder

    def _check_links(self, name: str, source: str, path: str) -> None:
        vault = self._vault
        namesakes = vault.resolver.files_named(path)
        then = Resolver([*namesakes, path], self._vault.names.suffixes)
        if then.resolve(name, source).path != path or os.path.lexists(self.file_for(path)):
            raise CannotCreate(f"the link would not lead to a new {path}")
        for other in sorted(vault.may_link_to(path)) if namesakes else ():
            for link in vault.links(other):
                if (
                    link.target
                    and name_key(link.link.path) == name_key(path)
                    and then.resolve(link.link.path, other).path == path
                ):
                    raise CannotCreate(f"a link in {other} would then lead to it, and no longer to {link.target}")

    def text_for(self, path: str, node_type: str | None) -> str:
        identity = f"{self._today:%Y%m%d}-{sha256(os.fsencode(path)).hexdigest()[:8]}"
        values = {"title": note_name(path), "type": node_type or "", "date": self._today.isoformat(), "id": identity}
        lines = self._template.split("\n")
        properties = frontmatter_length(lines)
        return "\n".join(_filled(line, values, is_yaml=number < properties) for number, line in enumerate(lines))


def _is_portable(path: str) -> bool:
    return not any(_BAD_NAME.search(part) or len(os.fsencode(part)) > 255 for part in path.split("/"))


def _filled(line: str, values: dict[str, str], *, is_yaml: bool) -> str:
    def value(found: re.Match[str]) -> str:
        text, before = values[found[1]], line[: found.start()]
        if not is_yaml or not text or found[1] in ("date", "id"):
            return text
        if before.count('"') % 2:
            return json.dumps(text, ensure_ascii=False)[1:-1]
        if before.count("'") % 2:
            return text.replace("'", "''")
        return (
            yaml_text(text)
            if before.rstrip().endswith((":", "-", "[", ",")) and line[found.end() :].strip()[:1] in ",]"
            else text
        )

    filled = _PLACEHOLDER.sub(value, line)
    return filled if filled == line else filled.rstrip()


def _read_template(vault: Vault) -> str:
    if configured := vault.settings.note_template_path:
        if not (file := in_settings(vault.source, configured)).exists:
            raise MindnetError(f'noteTemplatePath names "{configured}", but there is no such file in the vault.')
        return file.text(configured)
    files = [
        *(NamedFile(vault.source, f"{folder}/{NOTE_TEMPLATE}") for folder in VAULT_FOLDERS),
        builtin(NOTE_TEMPLATE),
    ]
    return next(file for file in files if file.exists).text(NOTE_TEMPLATE)


def suggested_types(dictionary: Dictionary, source_types: tuple[str, ...], edge_type: str) -> Counter[str]:
    """Votes for the type at the far end of an edge: from the templates' slots, else from the schema."""
    votes: Counter[str] = Counter()
    inverse = dictionary.vocabulary.inverse(edge_type)
    for template in dictionary.templates:
        for link in template.links:
            source, target = template.slots[link.source], template.slots[link.target]
            for near, name, far in ((source, edge_type, target), (target, inverse, source)):
                if name in (link.edge_types or ()) and near.takes(source_types):
                    votes.update(far.node_types[:1])
    if not votes:
        for (first, second), row in dictionary.schema.items():
            for here, name, there in ((first, edge_type, second), (second, inverse, first)):
                if name in row.typical and here in source_types and there != WILDCARD:
                    votes[there] += 1
    return votes
