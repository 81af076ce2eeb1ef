"""`mindnet init`: writes an editable copy of the built-in dictionary, and a settings file, into the vault."""

import os
import re
from typing import NamedTuple

from mindnet.dictionary.file_names import FILE_NAMES, VAULT_FOLDERS
from mindnet.engine.snapshot import Snapshot
from mindnet.model.dictionary import Vocabulary
from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.typo_index import TypoIndex
from mindnet.model.wording import counted
from mindnet.queries.vault_statistics import VaultStatistics
from mindnet.sources.obsidian_config import Obsidian
from mindnet.vault.config.dictionary_files import builtin_file, vault_folder
from mindnet.vault.plugins.breadcrumbs import breadcrumbs_relations
from mindnet.writers.atomic_write import write_file

_FITS_A_TABLE = re.compile(r"[^|,;()<>\"'\\](?:[^|,;()<>\\]*[^|,;()<>\"'\\])?")
_SETTINGS = """\
# mindnet's settings. `mindnet config` lists them all, and `mindnet doctor` suggests node types for this vault.
#
# templateMatchingProfile: decisioning
# exclude: [Archive]
# nodeTypes:
#   decision: {folders: [Decisions], tags: [decided]}
"""


class Initialised(NamedTuple):
    """The result of `mindnet init`: the files that it wrote, and the existing ones that it left alone."""

    written: list[str]
    kept: list[str]
    # Relation names that the vault uses and its vocabulary lacked, and whether they could be added.
    new_names: list[str]
    names_were_added: bool
    # Names that were left out because they look like typos.
    typos: list[str]
    notices: list[str]


def initialise(snapshot: Snapshot) -> Initialised:
    vault = snapshot.vault
    notices: list[str] = []
    vocabulary, sources = vault.dictionary.vocabulary, vault.dictionary.sources
    used = VaultStatistics(snapshot.graph).edge_types
    imported = breadcrumbs_relations(Obsidian(vault.source), notices)
    near = TypoIndex(vocabulary.words)
    typos = sorted(name for name in used if name not in vocabulary.words and name not in imported and near.near(name))
    described = {name: (inverse, "From Breadcrumbs.") for name, inverse in imported.items()}
    for name in sorted(used.keys() - imported.keys() - {*typos}):
        described[name] = (None, f"Found in {counted(used[name], 'link')}.")
    rows, new_names = _new_rows(described, vocabulary)

    def existing(kind: str) -> str | None:
        """Returns the vault's own file of this kind, even an empty one, which a new copy must not hide."""
        files = (f"{folder}/{FILE_NAMES[kind]}" for folder in VAULT_FOLDERS)
        there = next((file for file in files if os.path.lexists(vault.root / file)), None)
        return there if sources[kind].origin == "builtin" else sources[kind].name

    found = {kind: existing(kind) for kind in FILE_NAMES}
    folder = vault_folder(vault.source)
    texts = {kind: builtin_file(kind).text for kind in FILE_NAMES if not found[kind]}
    if rows and "vocabulary" in texts:
        header = "\n## From this vault\n\n| Canonical | Inverse | Aliases | Description |\n|---|---|---|---|\n"
        texts["vocabulary"] += header + "".join(rows)
    files = {f"{folder}/{FILE_NAMES[kind]}": text for kind, text in texts.items()}
    kept = [file for file in found.values() if file]
    if os.path.lexists(vault.root / SETTINGS_FILE):
        kept.append(SETTINGS_FILE)
    else:
        files[SETTINGS_FILE] = _SETTINGS
    for file, text in files.items():
        write_file(vault.root / file, text.encode(), replacing=None, inside=vault.root)
    return Initialised(list(files), kept, new_names, "vocabulary" in texts, typos, notices)


def _new_rows(described: dict[str, tuple[str | None, str]], vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """Returns the table rows that add these edge types to the vocabulary, and the names that they add."""
    rows: list[str] = []
    grown = Vocabulary(dict(vocabulary.words), dict(vocabulary.inverses))

    def is_new(name: str | None) -> bool:
        return bool(name and name not in grown.words and _FITS_A_TABLE.fullmatch(name))

    # Pairs first, so that an inverse that is also listed on its own is not declared without its partner.
    for name, (inverse, description) in sorted(described.items(), key=lambda item: item[1][0] is None):
        if inverse and not is_new(name):
            name, inverse = inverse, name
        if not is_new(name):
            continue
        # A type has one inverse, so a second one is another word for the first.
        if inverse and (known := grown.inverse(grown.canonical(inverse))):
            rows.append(f"| `{known}` | `{grown.inverse(known)}` | {name} | {description} |\n")
            grown.words[name] = known
            continue
        inverse = grown.canonical(inverse) if inverse and (is_new(inverse) or inverse in grown.words) else None
        rows.append(f"| `{name}` | {f'`{inverse}`' if inverse else '-'} | - | {description} |\n")
        grown.words[name] = name
        if inverse:
            grown.words[inverse] = inverse
            grown.inverses.update({name: inverse, inverse: name})
    return rows, [name for name in grown.words if name not in vocabulary.words]
