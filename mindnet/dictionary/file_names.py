"""The names and folders of the dictionary's files, and the types that hold their text."""

from typing import NamedTuple

from mindnet.model.dictionary import Origin, Provenance

FILE_NAMES = {
    "templates": "chain_templates.yaml",
    "roles": "chain_roles.yaml",
    "vocabulary": "edge_vocabulary.md",
    "schema": "graph_schema.md",
}
NOTE_TEMPLATE = "note_template.md"
VAULT_FOLDERS = ("_system/dictionary", "dictionary")


class DictionaryFile(NamedTuple):
    name: str
    origin: Origin
    text: str

    @property
    def source(self) -> Provenance:
        from hashlib import sha256

        return Provenance(self.name, self.origin, sha256(self.text.encode()).hexdigest())


class FoundFiles(NamedTuple):
    """The dictionary files chosen for a vault, and the built-in ones. Both dicts have the keys of `FILE_NAMES`."""

    chosen: dict[str, DictionaryFile]
    builtin: dict[str, DictionaryFile]
    notices: tuple[str, ...]
