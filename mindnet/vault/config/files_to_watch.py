"""What a vault may read beyond its own folder."""

from pathlib import Path

from mindnet.dictionary.files import FILE_NAMES
from mindnet.sources.named_files import in_folder, in_settings
from mindnet.vault.records.dot_folders import is_in_dot_folder
from mindnet.vault.vault import Vault


def named_files(vault: Vault, dictionary_folder: Path | None) -> list[Path]:
    """Where the settings and `--dictionary` put dictionary files, whether they are there or not.

    Also the collections in dot folders, since the search for links out of the vault passes over those folders.
    """
    configured = (getattr(vault.settings, f"{kind}_path") for kind in FILE_NAMES)
    places = [in_settings(vault.source, path) for path in configured if path]
    places += [in_folder(dictionary_folder, name) for name in FILE_NAMES.values()] if dictionary_folder else []
    hidden = [vault.file_of(each.folder) for each in vault.records.collections if is_in_dot_folder(each.folder)]
    return [*(place.source.file_of(place.path) for place in places), *hidden]


def linked_paths(vault: Vault) -> dict[str, bool]:
    """Whether anything stood at each unlisted path that a link has led to so far. Any thread may ask."""
    probes = vault.github_paths.probes.copy()
    # To Windows, a path with backslashes may name another machine.
    return {path: answer is not None for (_, path), answer in probes.items() if "\\" not in path}
