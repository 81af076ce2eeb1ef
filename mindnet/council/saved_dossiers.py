"""Reads saved dossiers, and lists which questions are waiting, ready or done. docs/council.md gives the format."""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from mindnet.council.build_dossier import Dossier, DossierBuilder
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.model.errors import MindnetError
from mindnet.model.note import without_suffix
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.state import VaultState

DossierRenderer: TypeAlias = Callable[[Dossier], str]
DOSSIER_END = "%% mindnet dossier ends %%"
_BEGINNINGS = re.compile(r"^%% mindnet dossier v(\d+) (\w+) begins\b.*$", re.MULTILINE)
_ENDS = re.compile(rf"^{DOSSIER_END}", re.MULTILINE)


class SavedDossier(NamedTuple):
    data: bytes
    line: int
    block: str
    fingerprint: str


class QuestionState(NamedTuple):
    group: FollowUpGroup
    state: Literal["waiting", "ready", "done"]
    # None without a dossier.
    is_out_of_date: bool | None


class Questions(NamedTuple):
    states: list[QuestionState]


def dossier_path(group: FollowUpGroup) -> str:
    return f"{without_suffix(group.question.file)} - Dossier.md"


def list_questions(builder: DossierBuilder, render: DossierRenderer) -> Questions:
    """Returns whether each question is waiting, ready or done, and whether its saved dossier is out of date.

    A note with follow-ups counts as a question if it has a dossier, the type `open_question`, or a follow-up with a
    status.
    """
    questions = []
    for group in builder.groups.values():
        try:
            saved = read_saved(builder.vault, group)
        except MindnetError:
            saved = None
        if saved or "open_question" in group.question.types or any(follow_up.status for follow_up in group.follow_ups):
            stale = saved.fingerprint != fingerprint_of(builder.build_dossier(group), render) if saved else None
            questions.append(
                QuestionState(group, "waiting" if group.unfinished else "done" if saved else "ready", stale)
            )
    return Questions(questions)


def dossier_file(vault: VaultState, group: FollowUpGroup) -> Path:
    path = dossier_path(group)
    if vault.has_note(path):
        return vault.file_of(path)
    return vault.file_of(group.question.file).with_name(path.rpartition("/")[2])


def fingerprint_of(dossier: Dossier, render: DossierRenderer) -> str:
    """Returns a hash of a dossier's content, used to tell whether a saved one is out of date.

    The follow-ups' summaries are hashed too, since the rendered text has only embed links to them.
    """
    summaries = (found.summary.text for found in dossier.contributions if found.summary)
    return sha256("\n".join([render(dossier), *summaries]).encode()).hexdigest()[:16]


def read_saved(vault: VaultState, group: FollowUpGroup) -> SavedDossier | None:
    path = dossier_path(group)
    on_disk = dossier_file(vault, group).relative_to(vault.root).as_posix()
    if not vault.source.is_file(on_disk) and not vault.source.is_folder(on_disk):
        return None
    try:
        data = vault.source.read(on_disk)
        text = decode(data).text
    except Unreadable as problem:
        raise MindnetError(f"{path} cannot be read: {problem}.") from problem
    begins, ends = list(_BEGINNINGS.finditer(text)), list(_ENDS.finditer(text))
    if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].start():
        raise MindnetError(
            f"{path} does not hold exactly one marked dossier block, so it is left alone. Mend or rename it."
        )
    if begins[0][1] != "1":
        raise MindnetError(f"{path} was written by a later mindnet. Upgrade to update it.")
    start = begins[0].start()
    return SavedDossier(data, text.count("\n", 0, start) + 1, text[start : ends[0].end()], begins[0][2])
