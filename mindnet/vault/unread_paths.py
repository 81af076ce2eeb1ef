"""Errors for paths in which nothing was read, so that no check passes on them."""

from collections import Counter
from collections.abc import Iterable

from mindnet.model.errors import MindnetError
from mindnet.model.note import is_note
from mindnet.model.wording import counted, quoted
from mindnet.vault.records.dot_folders import is_in_dot_folder
from mindnet.vault.vault import Vault

# What notes and decision records are written in, besides Markdown that is read.
_OTHER_FORMATS = (".rst", ".adoc", ".asciidoc", ".org", ".textile", ".mdx", ".markdown")
_EXCLUDED = "by the setting exclude, by Obsidian's excluded files or templates, or by the status system or template"


def nothing_read(vault: Vault, name: str, place: str, files: list[str]) -> MindnetError:
    """The error for the file or folder `name`, whose vault path is `place`. `files` are that file, or its notes."""
    return MindnetError(f"Nothing was read in {quoted(name)}: {_cause(vault, place, files)}.")


def refuse_other_formats(vault: Vault) -> None:
    """Raises `MindnetError` if the vault has documents, and none of them is a note. An empty vault passes."""
    if not vault.paths and (documents := [path for path in vault.attachments if path.lower().endswith(_OTHER_FORMATS)]):
        raise MindnetError(f"Nothing was read in the vault {vault.root}: {_wrong_format(documents)}.")


def _cause(vault: Vault, place: str, files: list[str]) -> str:
    is_file = files == [place]
    if any(map(vault.has_note, files)):
        return f"{'it is' if is_file else 'all its notes are'} excluded, {_EXCLUDED}"
    prefix = "" if place == "." else f"{place}/"
    if others := [path for path in vault.attachments if path == place or path.startswith(prefix)]:
        return _wrong_format(others)
    if prefix and is_in_dot_folder(place):
        return (
            "in dot folders, only collections of decision records in Markdown are read, unless git ignores them."
            " If this is one, name its folder in the setting records"
        )
    if "node_modules" in place.split("/"):
        return "node_modules is no part of the vault"
    if not (vault.source.is_file(place) or vault.source.is_folder(place)):
        return "git does not have it. Add it with git add"
    return "it holds no Markdown note"


def _wrong_format(files: Iterable[str]) -> str:
    names = [path.rpartition("/")[2].lower() for path in files]
    suffixes = Counter(name[name.rfind(".") :] if "." in name else "other" for name in sorted(names))
    found = ", ".join(counted(number, f"{suffix} file") for suffix, number in suffixes.most_common(3))
    if any(map(is_note, names)):
        return f"found {found}, and in an Obsidian vault only .md files are notes"
    return f"found {found}, and mindnet reads only Markdown"
