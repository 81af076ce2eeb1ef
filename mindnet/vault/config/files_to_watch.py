"""Lists the files outside a vault's ordinary folders that it reads, so that a watcher can follow them too."""

from pathlib import Path

from mindnet.dictionary.file_names import FILE_NAMES
from mindnet.sources.config_files import in_folder, in_settings
from mindnet.vault.records.dot_folders import is_in_dot_folder
from mindnet.vault.state import VaultState


def named_files(vault: VaultState, dictionary_folder: Path | None) -> list[Path]:
    """Returns the extra paths to watch: configured dictionary files, and collections and logs in dot folders.

    A dictionary file that a setting or option names is listed even if it does not exist.
    """
    configured = (getattr(vault.settings, f"{kind}_path") for kind in FILE_NAMES)
    places = [in_settings(vault.source, path) for path in configured if path]
    places += [in_folder(dictionary_folder, name) for name in FILE_NAMES.values()] if dictionary_folder else []
    hidden = [vault.file_of(each.folder) for each in vault.records.collections if is_in_dot_folder(each.folder)]
    hidden += map(vault.file_of, vault.logs_in_dot_folders)
    return [*(place.source.file_of(place.path) for place in places), *hidden]


def linked_paths(vault: VaultState) -> dict[str, bool]:
    """Maps each link target that was looked up on disk, being no file of the vault, to whether it existed.

    It may be called from any thread.
    """
    probes = vault.links.github_paths.probes.copy()
    # To Windows, a path with backslashes may name another machine.
    return {path: answer is not None for (_, path), answer in probes.items() if "\\" not in path}
