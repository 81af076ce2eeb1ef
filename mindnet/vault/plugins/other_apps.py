"""Detects notes written for Logseq, Dendron and other apps that mindnet reads only in part, and warns the user."""

import posixpath
from collections.abc import Iterator

from mindnet.sources.source import Source
from mindnet.vault.links.file_name_lookup import FileNames
from mindnet.vault.notes import VaultNotes

_MARKS = {"Logseq": "logseq/config.edn", "Dendron": "dendron.yml"}
_MARKSMAN = ".marksman.toml"
_NO_DISCOURSE_SETTINGS = (
    "Some notes are nodes of Discourse Graphs, but the plugin's data.json is not here, so their types and relations are"
    " not read."
)


def notices_about_other_apps(notes: VaultNotes) -> Iterator[str]:
    source, names, setup = notes.source, notes.names, notes.setup
    signs = {app: _find_mark(source, names, mark) for app, mark in _MARKS.items()}
    # An Obsidian vault may be edited with Marksman or published as a wiki, and keeps Obsidian's rules.
    if setup.is_github:
        signs["Marksman"] = next(filter(source.is_file, (_MARKSMAN, f"../{_MARKSMAN}")), None)
        signs["GitHub Wiki"] = _sign_of_a_wiki(source, names)
    for app, sign in signs.items():
        if sign:
            yield (
                f"{sign} shows that notes here are written for {app}. mindnet does not follow {app}'s rules for links,"
                " so it may miss some, and call others broken that work there."
            )
    if not (setup.discourse_plugin or setup.discourse_problem) and notes.mentioning("discourse", ""):
        yield _NO_DISCOURSE_SETTINGS


def _find_mark(source: Source, names: FileNames, mark: str) -> str | None:
    inside = [path for path in names.resolver.files_named(mark) if f"/{path}".endswith(f"/{mark}")]
    # Logseq and Dendron keep their notes one folder below the mark, and that folder may be the root.
    return min(inside, default=None) or (f"../{mark}" if source.is_file(f"../{mark}") else None)


def _sign_of_a_wiki(source: Source, names: FileNames) -> str | None:
    """Returns what shows that this is a GitHub wiki: a sidebar or footer beside Home.md, or the folder's name."""
    homes = set(map(posixpath.dirname, names.resolver.files_named("Home.md")))
    parts = [*names.resolver.files_named("_Sidebar.md"), *names.resolver.files_named("_Footer.md")]
    by_name = f"The folder name {source.root.name}" if source.root.name.endswith(".wiki") else None
    return min((part for part in parts if posixpath.dirname(part) in homes), default=by_name)
