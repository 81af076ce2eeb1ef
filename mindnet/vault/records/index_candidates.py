"""Finds the notes that could be an index of records, without reading their text."""

from collections.abc import Iterable

from mindnet.vault.records.loader import paths_in
from mindnet.vault.state import VaultState

# With fewer rows, a list of records is as likely to be a few examples.
FEWEST_ROWS = 5


def folders_with_records(vault: VaultState, records: Iterable[str]) -> set[str]:
    """Returns the folders in which an index of these records may lie: their own, up to their collection's."""
    folders = set()
    for record in filter(None, map(vault.record, records)):
        folder = record.path
        while folder != record.collection.folder and folder:
            folder = folder.rpartition("/")[0]
            folders.add(folder)
    return folders


def notes_beside_records(vault: VaultState, folders: set[str], fewest_links: int) -> list[str]:
    """Returns the notes directly in these folders that are no records and have at least this many links."""
    return [
        path
        for folder in sorted(folders)
        for path in paths_in(folder, vault.notes.included_paths)
        if path.rpartition("/")[0] == folder and not vault.record(path) and len(vault.note(path).links) >= fewest_links
    ]
