"""Finds folders of decision records without numbers, which are read as records only if a setting names them."""

from mindnet.records.file_names import is_index, is_template
from mindnet.records.model import CONTEXT, DECISION
from mindnet.vault.records.recognition import folders_around, home_of, is_records_folder
from mindnet.vault.state import VaultState

_FEWEST_RECORDS = 2


def folders_to_name(vault: VaultState) -> list[str]:
    """Returns the folders named like "decisions" in which at least half of the notes have a record's sections."""
    setup = vault.setup.records
    if not setup.recognises:
        return []
    from mindnet.records.section_parts import section_kinds

    words, known = setup.words(), {collection.folder for collection in vault.records.collections}
    notes: dict[str, list[str]] = {}
    for path in vault.notes.included_paths:
        notes.setdefault(home_of(path), []).append(path)

    def has_sections(path: str) -> bool:
        return {CONTEXT, DECISION} <= {kind for kind, _ in section_kinds(vault.note(path), words).values()}

    def holds_records(folder: str) -> bool:
        paths = [path for path in notes[folder] if not is_index(path) and not is_template(path)]
        return sum(map(has_sections, paths)) >= max(_FEWEST_RECORDS, len(paths) / 2)

    candidates = (folder for folder in notes if is_records_folder(folder, words))
    return [folder for folder in candidates if known.isdisjoint(folders_around(folder)) and holds_records(folder)]
