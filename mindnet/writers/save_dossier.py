"""`mindnet council --write`: saves a dossier and its draft principles beside the question, and sets its status."""

import re
from collections.abc import Callable

from mindnet.council.build_dossier import Dossier, DossierBuilder
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.council.saved_dossiers import (
    DOSSIER_END,
    DossierRenderer,
    dossier_file,
    dossier_path,
    fingerprint_of,
    read_saved,
)
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.notes.reader import read_note
from mindnet.notes.set_property import property_edit
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import Edit, apply_edits
from mindnet.text.yaml_tree import YamlError
from mindnet.vault.state import VaultState
from mindnet.writers.atomic_write import ChangedMeanwhile, write_file
from mindnet.writers.vault_lock import exclusive

_PROPERTIES = "---\nstatus: system\ngenerator: mindnet council\n---\n"
_BEGIN = "%% mindnet dossier v1 {} begins. The next council replaces this block: write above or below it. %%"
_SYNTHESIS = re.compile(r"^## Synthesis.*\n(\n(?:>.*\n)+)", re.MULTILINE)


def save_dossier(
    builder: DossierBuilder,
    group: FollowUpGroup,
    reopen: Callable[[], Snapshot],
    render: DossierRenderer,
    appendix: str,
) -> tuple[Dossier, list[str]]:
    """Builds and saves a question's dossier and draft principles, and sets `council_status` in the question's note.

    Returns the dossier and the paths written. `reopen` reads the vault afresh once the lock is held.
    """
    vault, path = builder.vault, group.question.file
    written: list[str] = []

    def build_and_save() -> Dossier:
        fresh = DossierBuilder(reopen())
        if path not in fresh.groups or fresh.groups[path].follow_ups != group.follow_ups:
            raise ChangedMeanwhile(f"The follow-ups of {path} changed while the council sat. Run it again.")
        dossier = fresh.build_dossier(fresh.groups[path])
        if _write_dossier_file(vault, group, dossier, render, appendix) and dossier_path(group) not in written:
            written.append(dossier_path(group))
        for proposal in dossier.proposals:
            if proposal.text:
                file = vault.file_of(path).with_name(proposal.path.rpartition("/")[2])
                write_file(file, proposal.text.encode(), replacing=None, inside=vault.root)
                written.append(proposal.path)
        return dossier

    with exclusive(vault.root):
        old, new = _with_status(vault, group)
        try:
            # Read the vault again, since another run may have written while this one waited for the lock.
            dossier = build_and_save()
            if new != old:
                # Set the status only once the dossier is saved. That may shift cited lines, so save it again.
                write_file(vault.file_of(path), new, replacing=old, inside=vault.root)
                written.append(path)
                dossier = build_and_save()
        except MindnetError as problem:
            if written:
                raise MindnetError(*problem.parts, f" Written before that: {', '.join(written)}.") from problem
            raise
    return dossier, sorted(written, key=lambda file: (file != path, file == dossier_path(group)))


def _write_dossier_file(
    vault: VaultState, group: FollowUpGroup, dossier: Dossier, render: DossierRenderer, appendix: str
) -> bool:
    """Writes or updates the dossier's note, and returns whether anything changed."""
    saved, fingerprint = read_saved(vault, group), fingerprint_of(dossier, render)
    earlier = _SYNTHESIS.search(saved.block) if saved and not appendix else None
    kept = f"\n## Synthesis of an earlier dossier\n{earlier[1]}" if earlier else ""
    block = f"{_BEGIN.format(fingerprint)}\n\n{render(dossier)}{appendix or kept}\n{DOSSIER_END}"
    if saved is None:
        data = f"{_PROPERTIES}{block}\n".encode()
    elif saved.block != block and (appendix or saved.fingerprint != fingerprint):
        data = apply_edits(saved.data, [Edit.replace(saved.block, block, at=(saved.line, 0))])
    else:
        return False
    write_file(dossier_file(vault, group), data, replacing=saved.data if saved else None, inside=vault.root)
    return True


def _with_status(vault: VaultState, group: FollowUpGroup) -> tuple[bytes, bytes]:
    """Returns the bytes of the question's note before and after `council_status` is set."""
    path, status = group.question.file, "partial" if group.unfinished else "done"
    try:
        old = vault.source.read(path)
        before = read_note(old)
        if before.values("council_status") == [status]:
            return old, old
        new = apply_edits(old, [property_edit(decode(old).text, "council_status", status)])
        if read_note(new).properties != before.properties | {"council_status": status}:
            raise Unreadable("that would change its other properties")
    except (Unreadable, YamlError) as problem:
        raise MindnetError(f"council_status cannot be set in {path}: {problem}. Nothing was written.") from problem
    return old, new
