"""Decides which paths are excluded. An excluded note can be linked to, but adds no edges and gets no findings."""

import re
from collections.abc import Callable, Iterator

from mindnet.model.names import fold, nfc
from mindnet.sources.obsidian_config import Obsidian
from mindnet.text.decoding import well_formed

_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}

# The settings that name a folder of templates, by their file. QuickAdd had one folder before it had a list.
_TEMPLATE_SETTINGS = {
    "templates.json": ("folder",),
    "plugins/templater-obsidian/data.json": ("templates_folder",),
    "plugins/quickadd/data.json": ("templateFolderPath", "templateFolderPaths"),
}


class Exclusions:
    """Tests whether a path is excluded, with `path in exclusions`.

    It combines the `exclude` globs, Obsidian's excluded files, template folders, and mindnet's own files.
    """

    def __init__(self, obsidian: Obsidian, globs: tuple[str, ...], own_files: set[str]) -> None:
        self.notices: list[str] = []
        self._own_files = own_files
        self._globs = [(_glob(glob), _glob(glob[1:]) if glob[0] == "!" else None) for glob in reversed(globs)]
        self._filters: list[Callable[[str], object]] = []
        prefixes = []
        filters = obsidian.json("app.json", self.notices).get("userIgnoreFilters")
        for entry in filters if isinstance(filters, list) else [filters]:
            text = nfc(entry.strip()) if isinstance(entry, str) else ""
            if len(text) > 2 and text[0] == text[-1] == "/":
                self._add_regex(text, f"{obsidian.folder}/app.json")
            elif text:
                prefixes.append(fold(text))
        prefixes += [f"{fold(folder)}/" for folder in _template_folders(obsidian, self.notices)]
        self._prefixes = tuple(prefixes)

    def __contains__(self, path: str) -> bool:
        if path in self._own_files:
            return True
        # This is asked of every note, and most vaults exclude nothing else.
        return bool(self._prefixes or self._filters or self._globs) and (
            path.lower().startswith(self._prefixes)
            or any(find(well_formed(path)) for find in self._filters)
            or self._is_globbed(path)
        )

    def _is_globbed(self, path: str) -> bool:
        """Whether the `exclude` globs exclude the path. The last match wins, and `!glob` includes a path again.

        A leading `!` is first tried literally, since a folder may be named `!Inbox`.
        """
        for as_written, exception in self._globs:
            if as_written.search(path):
                return True
            if exception and exception.search(path):
                return False
        return False

    def _add_regex(self, text: str, file: str) -> None:
        """Adds one of Obsidian's filters, which is a JavaScript regular expression that ignores case."""
        from regress import Regex, RegressError

        try:
            self._filters.append(Regex(well_formed(text[1:-1]), "i").find)
        except RegressError as problem:
            self.notices.append(f"{file}: the filter {text} is skipped: {problem}.")


def _template_folders(obsidian: Obsidian, notices: list[str]) -> Iterator[str]:
    """Yields the template folders of the Templates, Templater and QuickAdd plugins, but never the vault's root."""
    for file, keys in _TEMPLATE_SETTINGS.items():
        for value in map(obsidian.json(file, notices).get, keys):
            for folder in value if isinstance(value, list) else [value]:
                if isinstance(folder, str) and folder.strip("/ "):
                    yield folder.strip("/ ")


def _glob(glob: str) -> re.Pattern[str]:
    """Compiles a glob as in .gitignore: a folder covers all below it, and a glob without a slash matches anywhere."""
    glob = nfc(glob).replace("\\", "/").removeprefix("./").rstrip("/")
    parts = re.split(r"(\*\*/|\*\*|\*|\?|\[!?[\w-]+\])", glob.lstrip("/"))
    body = "".join(_GLOB_PARTS.get(part) or _glob_text(part, is_set=index % 2 == 1) for index, part in enumerate(parts))
    return re.compile(f"{'^' if '/' in glob else '(?:^|/)'}{body}(?:/|$)", re.IGNORECASE)


def _glob_text(part: str, *, is_set: bool) -> str:
    if is_set and all(low <= high for low, high in re.findall(r"(?=(.)-([^\]]))", part[1:])) and "--" not in part:
        return f"(?:{part.replace('[!', '[^')}|{re.escape(part)})"
    return re.escape(part)
