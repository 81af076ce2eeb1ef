"""`mindnet config`: returns each setting with its value and origin."""

from pathlib import Path
from typing import Any, NamedTuple

from mindnet.model.dictionary import Provenance
from mindnet.model.settings import FIELDS, Settings, TypeRule
from mindnet.rules.registry import RULES
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian_config import Obsidian
from mindnet.sources.vault_root import Root
from mindnet.vault.config.dictionary_files import find_files
from mindnet.vault.config.load_config import parse_settings, settings_texts


class Configuration(NamedTuple):
    root: Root
    # Both by the key that users write.
    values: dict[str, Any]
    origins: dict[str, str]
    sources: dict[str, Provenance]
    notices: tuple[str, ...]


def show_settings(root: Root, dictionary: Path | None) -> Configuration:
    disk = Disk(root.path)
    obsidian = Obsidian(disk)
    settings = parse_settings(settings_texts(disk, obsidian), RULES)
    files = find_files(disk, settings, dictionary)
    sources = {kind: file.source for kind, file in files.chosen.items()}
    notices = (*settings.notices, *files.notices, *obsidian.notices)
    return Configuration(root, _values(settings), settings.origins, sources, notices)


def _values(settings: Settings) -> dict[str, Any]:
    values = {key: getattr(settings, field) for key, field in FIELDS.items()}
    values["templateMatchingProfile"] = settings.profile or "discovery"
    values["nodeTypes"] = {rule.node_type: _type_rule(rule) for rule in settings.node_types}
    return values


def _type_rule(rule: TypeRule) -> dict[str, Any]:
    data: dict[str, Any] = {key: list(getattr(rule, key)) for key in ("types", "tags", "folders") if getattr(rule, key)}
    for key, pairs in (("properties", rule.properties), ("headings", rule.headings)):
        for name, value in pairs:
            data.setdefault(key, {}).setdefault(name, []).append(value)
    return data | ({"joinedBy": rule.joined_by} if rule.joined_by else {})
