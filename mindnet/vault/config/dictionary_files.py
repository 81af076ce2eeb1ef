"""Finds the four dictionary files and reads their text."""

from pathlib import Path

from mindnet.dictionary.file_names import FILE_NAMES, VAULT_FOLDERS, DictionaryFile, FoundFiles
from mindnet.model.dictionary import Origin
from mindnet.model.errors import MindnetError, Option
from mindnet.model.settings import Settings
from mindnet.sources.config_files import NamedFile, builtin, in_folder, in_settings
from mindnet.sources.source import Source


def builtin_file(kind: str) -> DictionaryFile:
    return _read(builtin(FILE_NAMES[kind]), "builtin", "builtin")


def find_files(source: Source, settings: Settings, folder: Path | None) -> FoundFiles:
    """Reads each dictionary file from the first place that has it: `folder`, settings, vault, or built-in."""
    if folder is not None and not any(in_folder(folder, name).exists for name in FILE_NAMES.values()):
        is_folder = in_folder(folder, "").source.is_folder("")
        cause = f"holds none of {', '.join(FILE_NAMES.values())}" if is_folder else "is not a folder"
        raise MindnetError(Option("dictionary"), f" {folder} {cause}.")
    builtins = {kind: builtin_file(kind) for kind in FILE_NAMES}
    chosen, notices = {}, []
    for kind, name in FILE_NAMES.items():
        places: list[tuple[NamedFile, Origin]] = [(in_folder(folder, name), "cli")] if folder else []
        if configured := getattr(settings, f"{kind}_path"):
            places.append((in_settings(source, configured), "settings"))
            if not places[-1][0].exists:
                notices.append(f'The settings name "{configured}" as the {kind} file, but there is no such file.')
        places += [(NamedFile(source, f"{inside}/{name}"), "vault") for inside in VAULT_FOLDERS]
        found = (_read(file, file.shown(source.root), origin) for file, origin in places if file.exists)
        chosen[kind] = next(found, builtins[kind])
    return FoundFiles(chosen, builtins, tuple(notices))


def vault_folder(source: Source) -> str:
    """Returns the folder for new dictionary files: where the vault has some already, or else the plugin's default."""
    in_use = (folder for folder in VAULT_FOLDERS if set(source.names_in(folder)) & set(FILE_NAMES.values()))
    return next(in_use, VAULT_FOLDERS[0])


def _read(file: NamedFile, name: str, origin: Origin) -> DictionaryFile:
    return DictionaryFile(name, origin, file.text(name))
