"""Finds the notes that could be an index of records, without reading their text."""

from collections.abc import Iterable

from mindnet.records.model import FEWEST_INDEX_ROWS
from mindnet.vault.records.loader import paths_in
from mindnet.vault.state import VaultState


def may_be_index(vault: VaultState, path: str) -> bool:
    """Whether the note may be an index: a non-record inside a collection's folder that links to several records."""
    inside = (path.startswith(f"{found.folder}/".lstrip("/")) for found in vault.records.collections)
    if len(vault.note(path).links) < FEWEST_INDEX_ROWS or not any(inside) or vault.record(path):
        return False
    return len({link.target for link in vault.links.outgoing(path)} & vault.records.by_path.keys()) >= FEWEST_INDEX_ROWS


def notes_beside_records(vault: VaultState, records: Iterable[str], fewest_links: int) -> list[str]:
    """Returns the notes that could be an index of these records: nearby non-records with `fewest_links` or more.

    Nearby means in a record's folder, or in one above it up to the collection's folder.
    """
    folders = set()
    for record in filter(None, map(vault.record, records)):
        folder = record.path
        while folder and folder != record.collection.folder:
            folder = folder.rpartition("/")[0]
            folders.add(folder)
    return [
        path
        for folder in sorted(folders)
        for path in paths_in(folder, vault.notes.included_paths)
        if path.rpartition("/")[0] == folder and not vault.record(path) and len(vault.note(path).links) >= fewest_links
    ]
