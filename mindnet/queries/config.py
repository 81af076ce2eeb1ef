"""`mindnet config`: each setting and where it comes from."""

from pathlib import Path
from typing import NamedTuple

from mindnet.model.dictionary import Provenance
from mindnet.model.settings import Settings
from mindnet.rules.registry import RULES
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian import Obsidian
from mindnet.sources.vault_root import Root
from mindnet.vault.config.dictionary_files import find_files
from mindnet.vault.config.setup import parse_settings, settings_texts


class Configuration(NamedTuple):
    root: Root
    settings: Settings
    sources: dict[str, Provenance]
    notices: tuple[str, ...]


def show_settings(root: Root, dictionary: Path | None) -> Configuration:
    disk = Disk(root.path)
    obsidian = Obsidian(disk)
    settings = parse_settings(settings_texts(disk, obsidian), RULES)
    files = find_files(disk, settings, dictionary)
    sources = {kind: file.source for kind, file in files.chosen.items()}
    return Configuration(root, settings, sources, (*settings.notices, *files.notices, *obsidian.notices))
