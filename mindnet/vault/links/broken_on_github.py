"""Detects links that resolve by Obsidian's rules but are broken on GitHub, in notes that people read there."""

import posixpath

from mindnet.model.graph import ResolvedLink
from mindnet.model.names import path_key
from mindnet.model.wording import quoted
from mindnet.vault.state import VaultState


def is_broken_on_github(vault: VaultState, resolved: ResolvedLink) -> bool:
    """Whether a link has the right file name but a wrong relative path, in a note that is read on GitHub.

    Such a link still resolves to its target, so that moving a note loses no edge.
    """
    file, link, target = resolved.file, resolved.link, resolved.target
    if target is None or not vault.links.is_url(link) or link.path.startswith(("/", "{{")):
        return False
    # Without the file's extension, it may be the address of a page.
    has_same_name = path_key(posixpath.basename(link.path)) == path_key(posixpath.basename(target))
    if not has_same_name or not vault.links.github_paths.misses(file, link, target):
        return False
    renderer, record = vault.links.sites.renderer_of(file), vault.record(target)
    is_published = bool(vault.setup.repository or vault.settings.link_style)
    if renderer.site is not None:
        return is_published and record is not None and file.startswith(posixpath.join(record.collection.folder, ""))
    if vault.settings.link_style or (is_published and vault.record(file)):
        return True
    # A vault whose Obsidian folder is not committed looks like any repository, but for its wikilinks.
    is_for_github = renderer.is_github or (is_published and record is not None)
    return is_for_github and not vault.links.has_wikilinks(file)


def wrong_path_message(resolved: ResolvedLink) -> str:
    return f"On GitHub, {quoted(resolved.link.path)} leads nowhere. A file of that name is at {resolved.target}."
