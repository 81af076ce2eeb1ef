"""The entry point of the coding-agent hook: takes one event as JSON, and returns the answer as JSON.

Most events are about files that cite no decision. Those are answered without importing the engine.
"""

from contextlib import suppress
from pathlib import Path

from mindnet.agents.find_project import project_of, vault_of
from mindnet.agents.hook_events import HookEvent, answer_json, read_event
from mindnet.model.names import NOTE_SUFFIXES
from mindnet.model.settings import SETTINGS_FILE
from mindnet.records.citation_text import may_cite
from mindnet.sources.disk import read_bytes
from mindnet.sources.vault_root import Root
from mindnet.text.decoding import Unreadable, decode
from mindnet.writers.agent_hook_state import ConversationMemory

MOST_CHARACTERS = 2000


def answer_event(data: bytes) -> str:
    """Returns the JSON that answers a host's event, or "" if there is nothing to say."""
    event = read_event(data)
    if event is None:
        return ""
    memory = ConversationMemory(event.conversation)
    project = project_of(event.folder, memory.first_folder())
    vaults = _files_by_vault(event, project, memory) if event.files else {project: []}
    if not vaults or (event.kind == "read" and not event.files):
        return ""
    from mindnet.agents.conversation import Conversation

    message = Conversation(event, memory).answer(vaults, lambda text: len(answer_json(event, text)) < MOST_CHARACTERS)
    return answer_json(event, message) if message else ""


def _files_by_vault(event: HookEvent, project: Root, memory: ConversationMemory) -> dict[Root, list[Path]]:
    """Groups the event's notes, settings files and edited files that may cite a record by their vault.

    If a note or the settings were edited, that vault's list is empty, which means that all of it must be checked.
    """
    found: dict[Root, list[Path]] = {}
    for file in event.files:
        root = vault_of(file, project)
        if root and (_is_note_or_settings(file) or (event.kind == "edit" and _may_cite(file, root, memory))):
            found.setdefault(root, []).append(file)
    if event.kind == "read":
        return found
    return {root: [] if any(map(_is_note_or_settings, files)) else files for root, files in found.items()}


def _is_note_or_settings(file: Path) -> bool:
    return file.name.lower().endswith(NOTE_SUFFIXES) or file.name == SETTINGS_FILE


def _may_cite(file: Path, root: Root, memory: ConversationMemory) -> bool:
    with suppress(Unreadable):
        return file.is_file() and may_cite(decode(read_bytes(file)).text, memory.words(root.path))
    return False
