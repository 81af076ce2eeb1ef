"""Chooses where `mindnet new` writes: in a collection of records, in a log, or in a folder of typed notes."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple, TypeAlias

from mindnet.edits.new_notes import notes_in
from mindnet.edits.next_record_name import folder_for_successor
from mindnet.graph.graph import Graph
from mindnet.graph.node_types import BUILTIN_NAMES
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.names import as_name
from mindnet.model.note import is_note
from mindnet.model.wording import either, quoted
from mindnet.records.file_names import is_index, is_template
from mindnet.records.model import SUPERSEDES
from mindnet.sources.obsidian_config import Obsidian
from mindnet.sources.vault_root import vault_paths
from mindnet.vault.find_note import find_note
from mindnet.vault.records.dot_folders import is_in_dot_folder
from mindnet.vault.records.logs import Log
from mindnet.vault.records.recognize_records import folders_around, home_of, is_records_folder
from mindnet.vault.records.record_collection import RecordCollection
from mindnet.vault.state import VaultState

_DECISION = "decision"
_TYPE = re.compile(r"[^\W_][\w /-]{0,60}")


class RecordPlace(NamedTuple):
    collection: RecordCollection
    # The collection's folder, or one inside it.
    folder: str


class NotePlace(NamedTuple):
    # None for the folder in which Obsidian creates notes.
    folder: str | None
    type: str


NewPlace: TypeAlias = RecordPlace | Log | NotePlace


def choose_place(graph: Graph, given: str | None, node_type: str | None, edges: list[tuple[str, Node]]) -> NewPlace:
    """Returns where to create the node.

    That is the place that the user named, else that of the node it supersedes, else the vault's collection or log for a
    decision, else the usual folder for its type.
    """
    vault = graph.vault
    if node_type is not None and not _TYPE.fullmatch(node_type := node_type.strip()):
        raise MindnetError(Option("type"), f" needs a name such as claim or decision, and not {quoted(node_type)}.")
    is_decision = node_type is None or BUILTIN_NAMES.get(as_name(node_type), as_name(node_type)) == _DECISION
    if given is not None:
        return _named(graph, given, node_type, is_decision=is_decision)
    old = next((target for edge_type, target in edges if edge_type == SUPERSEDES), None)
    if old and is_decision and (place := _holding(vault, old)):
        return place
    if old:
        own_type = node_type or (_DECISION if old.type == UNKNOWN_TYPE else old.types[-1])
        if not old.section and as_name(own_type) in (*old.types, _DECISION) and not old.is_record:
            return NotePlace(posixpath.dirname(old.file), own_type)
        return NotePlace(usual_folder(graph, own_type), own_type)
    if is_decision and (place := _default(vault, [target for _, target in edges])):
        return place
    return NotePlace(usual_folder(graph, node_type or _DECISION), node_type or _DECISION)


def _named(graph: Graph, given: str, node_type: str | None, *, is_decision: bool) -> NewPlace:
    vault = graph.vault
    if not given.strip():
        raise MindnetError(Option("in"), " is empty. For the vault's root, give a dot.")
    paths = ["" if path == "." else path for path in vault_paths(vault.root, given)] if "\0" not in given else []
    if not paths:
        raise MindnetError(Option("in"), f" names {quoted(given)}, which is outside the vault {vault.root}.")
    folder = next((path for path in paths if vault.source.is_folder(path)), None)
    is_file = any(vault.source.is_file(path) or vault.has_note(f"{path}.md") for path in paths)
    if folder is None and (is_file or is_note(given)):
        if not (log := vault.logs.get(path := find_note(vault, given)[0])):
            raise MindnetError(Option("in"), f" needs a folder or a decision log, and {path} is neither.")
        if not is_decision:
            raise MindnetError(f"The entries of {path} are decisions. Leave out ", Option("type"), ".")
        return log
    folder = paths[0] if folder is None else folder
    if is_decision and (collection := _collection_at(vault, folder)):
        return RecordPlace(collection, folder)
    return NotePlace(folder, node_type or _usual_type(graph, folder))


def _collection_at(vault: VaultState, folder: str) -> RecordCollection | None:
    """Returns the collection that holds a folder. An empty folder with a name such as `adr` starts a new one."""
    by_folder = {collection.folder: collection for collection in vault.records.collections}
    if found := next((by_folder[above] for above in folders_around(folder) if above in by_folder), None):
        return found
    is_empty = all(is_index(path) or is_template(path) for path in notes_in(vault, folder))
    setup = vault.setup.records
    if is_empty and setup.recognizes and is_records_folder(folder, setup.words()):
        return RecordCollection(folder, "", frozenset())
    return None


def _holding(vault: VaultState, node: Node) -> RecordPlace | Log | None:
    if record := vault.record(node.file):
        return RecordPlace(record.collection, folder_for_successor(record))
    return vault.logs.get(node.file)


def _default(vault: VaultState, premises: list[Node]) -> RecordPlace | Log | None:
    """Returns the collection or log in which a new decision goes by default, or None if the vault has neither.

    If there are several, it picks the collection that contains the working folder, else the place of one of the
    `premises`, and else raises MindnetError.
    """
    collections, logs = vault.records.collections, vault.logs.all
    for here in vault_paths(vault.root, "."):
        for collection in reversed(collections) if here != "." else ():
            if collection.folder in folders_around(here):
                homes = {home_of(record.path) for record in collection.records}
                return RecordPlace(collection, here if here in homes else collection.folder)
    if len(collections) + len(logs) < 2:
        return RecordPlace(collections[0], collections[0].folder) if collections else next(iter(logs), None)
    if place := next(filter(None, (_holding(vault, premise) for premise in premises)), None):
        return place
    names = [*(collection.folder or "." for collection in collections), *(log.path for log in logs)]
    raise MindnetError(
        "This vault keeps decisions in several places. Choose with ", Option("in"), f": {either(names)}."
    )


def _usual_type(graph: Graph, folder: str) -> str:
    """Returns the type that most typed notes in the folder have, or "decision" if there is none."""
    types = Counter(graph.node(path).types[-1] for path in notes_in(graph.vault, folder))
    del types[UNKNOWN_TYPE]
    return next((name for name, count in types.items() if 2 * count > types.total()), _DECISION)


def usual_folder(graph: Graph, node_type: str) -> str | None:
    """Returns the folder that holds more than half of the notes of this type, and at least two.

    Returns None if there is no such folder, or if Obsidian's settings name a folder for new notes.
    """
    vault = graph.vault
    if Obsidian(vault.source).json("app.json", []).get("newFileLocation") == "folder":
        return None
    nodes = map(graph.node, vault.notes.included_paths)
    alike = [node for node in nodes if as_name(node_type) in node.types and not node.is_record]
    folders = Counter(posixpath.dirname(node.file) for node in alike)
    return next((folder for folder, count in folders.items() if count > 1 and 2 * count > len(alike)), None)


def folder_for_reason(graph: Graph, node_type: str, near: str) -> str | None:
    """Returns the folder in which to create a note that will be a reason for the note `near`.

    That is the usual folder for its type, else the nearest suitable one at or above `near`. None leaves the choice to
    Obsidian's settings.
    """
    vault = graph.vault
    if (usual := usual_folder(graph, node_type)) is not None:
        return usual
    if Obsidian(vault.source).json("app.json", []).get("newFileLocation"):
        return None
    folder = posixpath.dirname(near)
    while folder and not _is_open_to(graph, folder, node_type):
        folder = posixpath.dirname(folder)
    return folder


def _is_open_to(graph: Graph, folder: str, node_type: str) -> bool:
    """Whether a new note of this type may go in the folder.

    False if the folder is hidden or excluded, holds records, or has several notes that all have one other type.
    """
    vault = graph.vault
    if is_in_dot_folder(folder) or f"{folder}/note.md" in vault.setup.exclusions or _collection_at(vault, folder):
        return False
    types = [graph.node(path).types[-1] for path in notes_in(vault, folder)]
    return len(types) < 2 or len(set(types)) > 1 or types[0] in (UNKNOWN_TYPE, as_name(node_type))
