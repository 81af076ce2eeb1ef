"""Links that only Obsidian's rules resolve, in notes that people read on GitHub."""

from mindnet.model.graph import ResolvedLink
from mindnet.model.names import path_key
from mindnet.model.wording import quoted
from mindnet.vault.records.recognition import folders_around
from mindnet.vault.vault import Vault


def is_broken_on_github(vault: Vault, resolved: ResolvedLink) -> bool:
    """Whether the link names its target at a wrong relative path, as after a move, where that is plainly a fault.

    Such a link keeps its target, so that a move loses no edge.
    """
    file, link, target = resolved.file, resolved.link, resolved.target
    if target is None or not vault.is_url(link) or link.path.startswith(("/", "{{")):
        return False
    # Without the file's extension, it may be the address of a page.
    if _file_name(link.path) != _file_name(target) or not vault.github_paths.misses(file, link, target):
        return False
    renderer, record = vault.links.sites.renderer_of(file), vault.record(target)
    is_published = bool(vault.setup.repository or vault.settings.link_style)
    if renderer.site is not None:
        return is_published and record is not None and record.collection.folder in folders_around(file)
    if vault.settings.link_style or (is_published and vault.record(file)):
        return True
    # A vault whose Obsidian folder is not committed looks like any repository, but for its wikilinks.
    is_for_github = renderer.is_github or (is_published and record is not None)
    return is_for_github and not vault.links.has_wikilinks(file)


def wrong_path_message(resolved: ResolvedLink) -> str:
    return f"On GitHub, {quoted(resolved.link.path)} leads nowhere. A file of that name is at {resolved.target}."


def _file_name(path: str) -> str:
    return path_key(path.rpartition("/")[2])
