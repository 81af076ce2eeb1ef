"""`mindnet init --upgrade`: adds the keys that limit gaps to a vault's older copies of the built-in templates."""

from mindnet.dictionary.file_names import FoundFiles
from mindnet.dictionary.outdated_templates import outdated_copies
from mindnet.model.dictionary import Dictionary, Template
from mindnet.model.errors import MindnetError
from mindnet.model.names import as_name
from mindnet.text.decoding import Unreadable, configuration_text
from mindnet.text.edits import apply_edits
from mindnet.vault.config.dictionary_files import find_files
from mindnet.vault.config.load_config import parse_dictionary
from mindnet.vault.state import VaultState
from mindnet.writers.atomic_write import write_file

_BY_HAND = "Add about, only_with and excused_by yourself, as mindnet init writes them into an empty folder."


def upgrade_templates(vault: VaultState) -> tuple[str, list[str]]:
    """Adds `about`, `only_with` and `excused_by` to the vault's outdated copies of built-in chain templates.

    Returns the path of the templates file, and the names of the templates that were upgraded.
    """
    files = find_files(vault.source, vault.settings, None)
    own, path = files.chosen["templates"], files.chosen["templates"].name
    copies = outdated_copies(own.text, files.builtin["templates"].text)
    names = [copy.name for copy in copies]
    if not copies:
        return path, []
    try:
        if not vault.source.is_file(path):
            raise Unreadable("it lies outside the vault")
        old = vault.source.read(path)
        new = apply_edits(old, (edit for copy in copies for edit in copy.edits))
        if not _changes_only_gap_keys(vault.dictionary, files, configuration_text(new, path), names):
            raise Unreadable("the new keys would change something else in it")
    except Unreadable as problem:
        raise MindnetError(f"{path} was not written: {problem}. {_BY_HAND}") from problem
    write_file(vault.file_of(path), new, replacing=old, inside=vault.root)
    return path, names


def _changes_only_gap_keys(before: Dictionary, files: FoundFiles, text: str, names: list[str]) -> bool:
    """Returns whether the new text changes only the named templates' gap keys. YAML anchors could spread an edit."""
    chosen = files.chosen | {"templates": files.chosen["templates"]._replace(text=text)}
    try:
        after = parse_dictionary(files._replace(chosen=chosen))
    except MindnetError:
        return False
    return len(before.templates) == len(after.templates) and all(
        new.about and _without_gap_keys(new) == _without_gap_keys(old) if as_name(old.name) in names else new == old
        for old, new in zip(before.templates, after.templates, strict=True)
    )


def _without_gap_keys(template: Template) -> Template:
    slots = tuple(slot._replace(excused_by=()) for slot in template.slots)
    return template._replace(about=(), only_with=(), slots=slots)
