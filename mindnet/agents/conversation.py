"""Decides what to tell a coding agent at each hook event of its conversation, so that nothing is reported twice."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from mindnet.agents.find_project import vault_argument
from mindnet.agents.hook_events import HookEvent
from mindnet.engine.engine import open_snapshot
from mindnet.engine.findings_checkpoint import findings_to_save, new_since
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding, reaches
from mindnet.queries.agent_hook_report import AgentFindings, News, citation_words, fallen_in, news_of
from mindnet.reports.agent_message import agent_message, cannot_check_message
from mindnet.sources.vault_root import Root
from mindnet.writers.agent_hook_state import ConversationMemory

# Each costs a check at the start and at every stop.
_MOST_INNER_VAULTS = 10


class Conversation:
    """Answers the hook events of one conversation, using what earlier events saved in its `ConversationMemory`."""

    def __init__(self, event: HookEvent, memory: ConversationMemory) -> None:
        self._event, self._memory = event, memory

    def answer(self, vaults: dict[Root, list[Path]], fits: Callable[[str], bool]) -> str:
        """Handles the event and returns the message for the agent, or "" if there is nothing to report.

        `vaults` maps each vault to the files to look at, where an empty list means the whole vault. `fits` tells
        whether a message is short enough.
        """
        kind, first = self._event.kind, next(iter(vaults))
        if kind == "start":
            self._start(first)
            return ""
        if kind == "stop":
            if self._memory.release("just sent back") or self._event.is_retry:
                return ""
            worked_in = filter(Path.is_dir, sorted({first.path, *self._memory.vaults()}))
            vaults = {Root(path, "the conversation worked in it"): [] for path in worked_in}
        snapshots = []
        for root, files in vaults.items():
            try:
                snapshots.append((open_snapshot(root), files))
            except MindnetError as problem:
                # If the vault could be checked before, the agent may have broken it, and can mend it.
                if self._memory.has_noted(root.path) and self._memory.claim("broken", str(problem)):
                    return self._sent(cannot_check_message(str(problem), fits))
                if len(vaults) == 1:
                    raise
        gather = {"read": self._fallen, "edit": self._untold, "stop": self._unmended}[kind]
        return self._sent(agent_message([gather(*pair) for pair in snapshots], kind, fits))

    def _sent(self, message: str) -> str:
        """Returns the message, or "" at a stop event if the previous stop was blocked too, to avoid a loop."""
        is_repeat = message and self._event.kind == "stop" and not self._memory.claim("just sent back")
        return "" if is_repeat else message

    def _start(self, project: Root) -> None:
        self._memory.begin(project.path)
        found = AgentFindings(open_snapshot(project))
        self._note(found)
        for folder in found.inner_vaults[:_MOST_INNER_VAULTS]:
            # One vault's broken settings must not keep the findings of the others from being saved.
            with suppress(MindnetError):
                self._note(AgentFindings(open_snapshot(Root(project.path / folder, "it is marked"))))

    def _note(self, found: AgentFindings) -> None:
        """Saves the vault's current findings as the baseline against which later events find new ones.

        In a resumed conversation, findings that were already reported to the agent are left out, so they still count as
        new.
        """
        snapshot, root = found.snapshot, found.snapshot.vault.root
        older = [finding for finding in found.all() if not self._memory.is_claimed("told", *_name(root, finding))]
        self._memory.save_noted(root, findings_to_save(snapshot, older), citation_words(snapshot))

    def _new(self, snapshot: Snapshot, code_files: list[Path]) -> list[Finding]:
        """Returns the findings that have appeared since the conversation started: only in `code_files`, if any.

        If no baseline was saved for this vault, it saves one now and returns [].
        """
        found = AgentFindings(snapshot)
        if (noted := self._memory.noted(snapshot.vault.root)) is None:
            self._note(found)
            return []
        return new_since(noted, snapshot, found.in_code(list(map(str, code_files))) if code_files else found.all())

    def _untold(self, snapshot: Snapshot, code_files: list[Path]) -> News:
        root = snapshot.vault.root
        untold = self._claim("told", root, self._new(snapshot, code_files))
        if not code_files:
            self._memory.save_words(root, citation_words(snapshot))
        return self._news(snapshot, untold)

    def _fallen(self, snapshot: Snapshot, files: list[Path]) -> News:
        root = snapshot.vault.root
        nodes = [node for file in files for node in fallen_in(snapshot, str(file), self._event.lines)]
        untold = [node for node in nodes if self._memory.claim("read", str(root), node.id)]
        return news_of(snapshot, [], vault_argument(root, self._event.folder), fallen=untold)

    def _unmended(self, snapshot: Snapshot, code_files: list[Path]) -> News:
        """Returns the report for a stop event: the new warnings that have not yet blocked the agent from stopping."""
        root, new = snapshot.vault.root, self._new(snapshot, code_files)
        warnings = self._claim("sent back", root, (one for one in new if reaches([one], "warning")))
        # A stale citation alone does not keep the agent working, but it is mentioned along with the warnings.
        untold = self._claim("told", root, new if warnings else [])
        return self._news(snapshot, warnings + [one for one in untold if not reaches([one], "warning")])

    def _claim(self, purpose: str, root: Path, findings: Iterable[Finding]) -> list[Finding]:
        """Returns the findings not yet recorded under `purpose` ("told" or "sent back"), and records them."""
        named = [(_name(root, finding), finding) for finding in findings]
        claimed = {name for name in dict(named) if self._memory.claim(purpose, *name)}
        return [finding for name, finding in named if name in claimed]

    def _news(self, snapshot: Snapshot, findings: list[Finding]) -> News:
        root = snapshot.vault.root
        noted = self._memory.noted(root) if any(finding.related for finding in findings) else None
        return news_of(snapshot, findings, vault_argument(root, self._event.folder), noted=noted)


def _name(root: Path, finding: Finding) -> tuple[str, ...]:
    """Returns a key for the finding, made with absolute paths so that it is the same in any vault that has its file."""
    return finding.code, *(os.path.normpath(os.path.join(root, part)) for part in finding.about)
