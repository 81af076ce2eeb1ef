"""Builds the change that creates a note: its path, its type, and its text from the note template."""

import json
import posixpath
import re
from collections import Counter
from datetime import date
from hashlib import sha256

from mindnet.dictionary.file_names import NOTE_TEMPLATE, VAULT_FOLDERS
from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.copy_style import commonest
from mindnet.edits.title_to_file_name import as_heading
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import WILDCARD
from mindnet.model.errors import MindnetError
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold, name_key, nfc
from mindnet.model.note import is_note, note_name
from mindnet.model.wording import quoted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.sources.config_files import NamedFile, builtin, in_settings
from mindnet.sources.obsidian_config import Obsidian
from mindnet.sources.source import Source, is_taken, leads_outside
from mindnet.text.yaml_edit import yaml_text
from mindnet.vault.links.resolver import Resolver
from mindnet.vault.records.loader import paths_in
from mindnet.vault.records.recognize_records import folders_around
from mindnet.vault.state import VaultState

# Vaults travel between systems, so a name must be good on all of them.
_BAD_NAME = re.compile(
    r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]|^$|^\.|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE
)
_NOT_PORTABLE = "that is not a name that a note can have on every system"
_NEIGHBOURS = 50
_PLACEHOLDER = re.compile(r"\{\{\s*(title|type|date|id)\s*\}\}")


class FolderSpellings:
    """Corrects the case and Unicode form of the folders in a path, to match existing or already planned folders."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # For each folder, the spelling of each existing or planned subfolder, by its exact and by its folded name.
        self._spellings: dict[str, dict[str, str]] = {}

    def as_on_disk(self, path: str) -> str:
        """Returns the path with each folder in its existing spelling, as some disks cannot hold `a/` beside `A/`."""
        *parts, name = path.split("/")
        folder = ""
        for part in parts:
            if folder not in self._spellings:
                names = self._source.names_in(folder)[::-1]
                self._spellings[folder] = {key(found): found for key in (fold, nfc) for found in names}
            spellings = self._spellings[folder]
            folder = posixpath.join(folder, spellings.get(nfc(part)) or spellings.setdefault(fold(part), part))
        return posixpath.join(folder, name)


class NoteCreator:
    """Chooses the path of a new note as Obsidian would, and fills in the note template."""

    def __init__(self, vault: VaultState, today: date) -> None:
        self._vault, self._today = vault, today
        self._app = Obsidian(vault.source).json("app.json", [])
        self._own_template = _own_template(vault)
        self._templates: dict[str, str] = {}
        self.as_on_disk = FolderSpellings(vault.source).as_on_disk

    def path_for(self, name: str, source: str) -> str:
        """Returns where Obsidian would create the note that a link in `source` names. Raises ChangeRefused."""
        name = nfc(name if is_note(name) else f"{name}.md")
        folder = posixpath.dirname(source) if name.startswith(("./", "../")) else ""
        if "/" not in name:
            folder = self.default_folder(source)
        path = posixpath.normpath(posixpath.join(folder.strip("/"), name.lstrip("/")))
        if path.startswith("../"):
            raise ChangeRefused("it would lie outside the vault")
        if not _is_portable(path):
            raise ChangeRefused(_NOT_PORTABLE)
        check_new_path(self._vault, self.as_on_disk(path))
        path = nfc(self.as_on_disk(path))
        if path in self._vault.setup.exclusions:
            raise ChangeRefused("that place is excluded, or holds the dictionary")
        self._check_links(name, source, path)
        return path

    def default_folder(self, source: str = "") -> str:
        """Returns the folder in which Obsidian creates a note while the note `source` is open."""
        location = self._app.get("newFileLocation")
        if location == "folder":
            return self._chosen_folder().removesuffix(".")
        return posixpath.dirname(source) if location == "current" else ""

    def text_for(self, path: str, node_type: str, title: str | None = None) -> str:
        """Returns a new note's text: the note template with its placeholders filled. `title` defaults to its name."""
        identity = f"{self._today:%Y%m%d}-{sha256(_as_bytes(path)).hexdigest()[:8]}"
        values = {"title": title or note_name(path), "type": node_type, "date": self._today.isoformat(), "id": identity}
        in_body = values | {"title": as_heading(title)} if title else values
        lines = self._template_in(posixpath.dirname(path)).split("\n")
        properties = frontmatter_length(lines)
        head = (_filled(line, values, is_yaml=True) for line in lines[:properties])
        return "\n".join([*head, *(_filled(line, in_body, is_yaml=False) for line in lines[properties:])])

    def create(self, path: str, types: Counter[str], *, called: str = "the note") -> Change:
        """Returns the change that creates a note from the template, of the node type with the most votes in `types`."""
        node_type = max(types, key=lambda name: types[name], default="")
        file = NewFile(self.as_on_disk(path), self.text_for(path, node_type))
        return Change(f"create {called}" + (f" with the type {node_type}" if node_type else ""), new_files=(file,))

    def _template_in(self, folder: str) -> str:
        """Returns the vault's own note template, or else the built-in one.

        In the built-in one, `type` is nested under `metadata` if most typed notes in this folder have it that way.
        """
        if self._own_template is not None:
            return self._own_template
        if folder not in self._templates:
            notes = map(self._vault.note, notes_in(self._vault, folder)[:_NEIGHBOURS])
            is_nested = commonest(("type" not in note.properties for note in notes if note.values("type")), False)
            text = builtin(NOTE_TEMPLATE).text(NOTE_TEMPLATE)
            self._templates[folder] = text.replace("\ntype:", "\nmetadata:\n  type:") if is_nested else text
        return self._templates[folder]

    def _chosen_folder(self) -> str:
        setting = self._app.get("newFileFolderPath")
        folder = posixpath.normpath(setting.strip("/")) if isinstance(setting, str) else "."
        if folder != "." and not _is_portable(folder):
            raise ChangeRefused(f"Obsidian's folder for new notes (newFileFolderPath) cannot be {quoted(folder)}")
        return folder

    def _check_links(self, name: str, source: str, path: str) -> None:
        """Raises ChangeRefused if the link `name` would not resolve to `path`, or other notes' links newly would."""
        vault = self._vault
        namesakes = vault.resolver.files_named(path)
        then = Resolver([*namesakes, path], self._vault.names.suffixes)
        if then.resolve(name, source).path != path or is_taken(vault.source, self.as_on_disk(path)):
            raise ChangeRefused(f"the link would not lead to a new {path}")
        for other in sorted(vault.notes.may_link_to(path)) if namesakes else ():
            for link in vault.links.outgoing(other):
                if (
                    link.target
                    and name_key(link.link.path) == name_key(path)
                    and then.resolve(link.link.path, other).path == path
                ):
                    raise ChangeRefused(f"a link in {other} would then lead to it, and no longer to {link.target}")


def notes_in(vault: VaultState, folder: str) -> list[str]:
    """Returns the included notes that lie directly in a folder."""
    below = paths_in(folder, vault.notes.included_paths)
    return [path for path in below if path.rpartition("/")[0] == folder]


def check_new_path(vault: VaultState, path: str) -> None:
    """Raises ChangeRefused if the path leaves the vault, or a new name in it is not valid on every system."""
    if leads_outside(vault.source, path):
        raise ChangeRefused("it would lie outside the vault")
    missing = [folder for folder in folders_around(posixpath.dirname(path)) if not vault.source.is_folder(folder)]
    if file := next((folder for folder in missing if is_taken(vault.source, folder)), None):
        raise ChangeRefused(f"{file} is no folder")
    # A collection may be in a dot folder.
    names = [posixpath.basename(path), *(posixpath.basename(folder).removeprefix(".") for folder in missing)]
    if not all(map(_is_portable, names)):
        raise ChangeRefused(_NOT_PORTABLE)


def _as_bytes(path: str) -> bytes:
    return path.encode(errors="surrogateescape")


def _is_portable(path: str) -> bool:
    return not any(_BAD_NAME.search(part) or len(_as_bytes(part)) > 255 for part in path.split("/"))


def _filled(line: str, values: dict[str, str], *, is_yaml: bool) -> str:
    """Returns a template's line with its placeholders filled in, quoted as YAML needs in the properties."""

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


def _own_template(vault: VaultState) -> str | None:
    if configured := vault.settings.note_template_path:
        if not (file := in_settings(vault.source, configured)).exists:
            raise MindnetError(f'noteTemplatePath names "{configured}", but there is no such file in the vault.')
        return file.text(configured)
    files = (NamedFile(vault.source, f"{folder}/{NOTE_TEMPLATE}") for folder in VAULT_FOLDERS)
    return next((file.text(NOTE_TEMPLATE) for file in files if file.exists), None)


def suggested_types(graph: Graph, edge: ResolvedLink) -> Counter[str]:
    """Returns votes for the node type of a missing note that this edge links to.

    Each chain template that expects a type at that end of the edge votes for it. If none does, the schema's rows vote.
    """
    votes: Counter[str] = Counter()
    if not (edge_type := edge.type):
        return votes
    dictionary, source_types = graph.vault.dictionary, graph.outline(edge.file).owners[edge.link.section].types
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
