"""`mindnet agent install` and `uninstall`: adds or removes a coding agent's hook and skill in a project."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias
from zlib import crc32

from mindnet.model.errors import MindnetError
from mindnet.sources.disk import read_bytes
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import Edit, apply_edits
from mindnet.writers.atomic_write import check_writable, remove_file, write_file

Host: TypeAlias = Literal["claude", "codex", "cursor"]
_CLAUDE_HOOKS, _CODEX_HOOKS = ".claude/settings.json", ".codex/hooks.json"
_CLAUDE_SKILL, _SHARED_SKILL = ".claude/skills/mindnet/SKILL.md", ".agents/skills/mindnet/SKILL.md"
# Cursor runs Claude Code's hooks, so an entry in its own file as well would run twice.
_FILES: dict[Host, tuple[str, str]] = {
    "claude": (_CLAUDE_HOOKS, _CLAUDE_SKILL),
    "codex": (_CODEX_HOOKS, _SHARED_SKILL),
    "cursor": (_CLAUDE_HOOKS, _SHARED_SKILL),
}
_MATCHERS = {_CLAUDE_HOOKS: "Edit|MultiEdit|Write|Read", _CODEX_HOOKS: "apply_patch|Edit|Write"}
_EVENTS = ("SessionStart", "PostToolUse", "Stop")
# A missing mindnet fails, and one from before this command exits with 2, which would block the agent.
_HOOK = {"type": "command", "command": "mindnet agent hook || exit 0", "timeout": 60}
_OUR_COMMAND = re.compile(r"(?:[\w./~\\:-]+ )*?(?:\S*[/\\])?mindnet agent hook(?: \|\| [\w ]+)?")
_SKILL_FOOTER = "\n<!-- Written by mindnet agent install, which leaves an edited file alone. Checksum {:08x} -->\n"
_HOST_NOTICES: dict[Host, str] = {
    "codex": "Codex runs a new hook only after you have trusted it there.",
    "cursor": "Cursor runs the hook only if its setting for third-party skills and configs is on.",
}


class FileChange(NamedTuple):
    path: str
    # None where there is no file.
    old: bytes | None
    new: bytes | None


class AgentSetup(NamedTuple):
    project: Path
    changes: list[FileChange]
    notices: list[str]


def plan_install(project: Path, host: Host) -> AgentSetup:
    """Plans the file changes that install the hook and the skill for a coding agent, keeping the user's edits."""
    hooks_path, skill_path = _FILES[host]
    hooks, skill = _HooksFile(project, hooks_path), _SkillFile(project, skill_path)
    return _setup(project, [hooks.with_ours(), skill.with_ours()], [skill.notice, _HOST_NOTICES.get(host)])


def plan_uninstall(project: Path, host: Host | None) -> AgentSetup:
    """Plans the file changes that remove the hook and the skill for one coding agent, or for all if `host` is None.

    A file that another installed agent uses stays.
    """
    paths = dict.fromkeys(path for name, pair in _FILES.items() if host in (name, None) for path in pair)
    kept = {path for other in _installed_hosts(project) - {host} for path in _FILES[other]} if host else set()
    files = [_open(project, path) for path in paths if path not in kept]
    notices = [f"{path} stays, since another host uses it." for path in paths if path in kept]
    edited = (file.notice for file in files if isinstance(file, _SkillFile))
    return _setup(project, [file.without_ours() for file in files], [*notices, *edited])


def write_setup(setup: AgentSetup) -> None:
    """Writes the planned file changes, and removes the folders that they leave empty."""
    project = setup.project
    for path, old, new in setup.changes:
        if new is not None:
            write_file(project / path, new, replacing=old, inside=project)
        elif old is not None:
            remove_file(project / path, holding=old, inside=project)
            with suppress(OSError):
                for folder in Path(path).parents[:-1]:
                    (project / folder).rmdir()


def _setup(project: Path, changes: list[FileChange], notices: Iterable[str | None]) -> AgentSetup:
    # One skills folder is often a link to the other.
    real = {os.path.realpath(project / change.path): change for change in changes if change.old != change.new}
    for change in real.values():
        check_writable(project / change.path, replacing=change.old, inside=project)
    return AgentSetup(project, list(real.values()), list(filter(None, notices)))


def _installed_hosts(project: Path) -> set[Host]:
    hosts = {host for host, paths in _FILES.items() if all(_open(project, path).has_ours for path in paths)}
    # Cursor has no file of its own, and the other two together have both that it uses.
    return hosts - {"cursor"} if {"claude", "codex"} <= hosts else hosts


def _open(project: Path, path: str) -> "_HooksFile | _SkillFile":
    return _HooksFile(project, path) if path in _MATCHERS else _SkillFile(project, path)


class _TextFile:
    def __init__(self, project: Path, path: str) -> None:
        self._path, self._file = path, project / path
        try:
            self._old = read_bytes(self._file) if os.path.lexists(self._file) else None
            self._text, bad_line = decode(self._old or b"")
        except Unreadable as problem:
            raise self._refusal(str(problem)) from problem
        if bad_line:
            raise self._refusal(f"line {bad_line} is not UTF-8")

    def _refusal(self, cause: str) -> MindnetError:
        return MindnetError(f"{self._file} cannot be read, so nothing was changed: {cause}.")

    def _change_to(self, text: str | None) -> FileChange:
        """Returns the change that gives the file this text, keeping its encoding and line ends. None deletes it."""
        if text is None or text == self._text:
            return FileChange(self._path, self._old, None if text is None else self._old)
        return FileChange(self._path, self._old, apply_edits(self._old or b"", [Edit.between(self._text, text)]))


class _SkillFile(_TextFile):
    @property
    def has_ours(self) -> bool:
        return self._old is not None

    @property
    def notice(self) -> str | None:
        """A message that the skill file is left alone because the user edited it, or None if it is unedited."""
        body = self._text[: -len(_SKILL_FOOTER.format(0))]
        is_edited = self._old is not None and self._text != _with_footer(body)
        return f"{self._path} was edited, so it stays as it is." if is_edited else None

    def with_ours(self) -> FileChange:
        skill = Path(__file__).with_name("agent_skill.md").read_text(encoding="utf-8")
        return self._change_to(self._text if self.notice else _with_footer(skill))

    def without_ours(self) -> FileChange:
        return self._change_to(self._text if self.notice else None)


def _with_footer(body: str) -> str:
    return body + _SKILL_FOOTER.format(crc32(body.encode()))


class _HooksFile(_TextFile):
    """A coding agent's JSON settings file, in which mindnet's hook entries are added or removed.

    Under `hooks`, each event has a list of groups, and each group has its own list of `hooks`.
    """

    def __init__(self, project: Path, path: str) -> None:
        super().__init__(project, path)
        try:
            self._data = json.loads(self._text if self._text.strip() else "{}", object_pairs_hook=_without_repeats)
            # What Python reads as NaN or infinity could not be written back as JSON.
            json.dumps(self._data, indent=2, allow_nan=False)
        except (ValueError, RecursionError) as problem:
            raise self._refusal(str(problem)) from problem
        self._events: Any = self._data.get("hooks", {}) if isinstance(self._data, dict) else None
        if not isinstance(self._events, dict):
            raise self._refusal('it must hold an object, whose "hooks" are an object too')
        for event in _EVENTS:
            groups = self._events.get(event, [])
            if not isinstance(groups, list) or not all(map(_is_group, groups)):
                raise self._refusal(f'"{event}" must be a list of objects, each with a list of "hooks"')

    @property
    def has_ours(self) -> bool:
        return any(map(self._runs_at, _EVENTS))

    def with_ours(self) -> FileChange:
        events = dict(self._events)
        for event in (event for event in _EVENTS if not self._runs_at(event)):
            matcher = {"matcher": _MATCHERS[self._path]} if event == "PostToolUse" else {}
            events[event] = [*events.get(event, []), matcher | {"hooks": [_HOOK]}]
        return self._with_events(events)

    def without_ours(self) -> FileChange:
        events = dict(self._events)
        for event in filter(self._runs_at, _EVENTS):
            others = [(group, [hook for hook in group["hooks"] if not _is_ours(hook)]) for group in events[event]]
            events[event] = [group | {"hooks": hooks} for group, hooks in others if hooks or not group["hooks"]]
            if not events[event]:
                del events[event]
        return self._with_events(events)

    def _runs_at(self, event: str) -> bool:
        return any(_is_ours(hook) for group in self._events.get(event, []) for hook in group["hooks"])

    def _with_events(self, events: dict[str, Any]) -> FileChange:
        if events == self._events:
            return FileChange(self._path, self._old, self._old)
        data = {key: value for key, value in (self._data | {"hooks": events}).items() if key != "hooks" or events}
        if not data and not self._file.is_symlink():
            return self._change_to(None)
        indent = re.search(r"^[ \t]+", self._text, re.MULTILINE)
        text = json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False)
        ending = "\n" if self._text.endswith("\n") or not self._text else ""
        return self._change_to(text.encode(errors="backslashreplace").decode() + ending)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Builds a dict from a JSON object's pairs. A repeated key raises, since saving would lose one of its values."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def _is_group(group: object) -> bool:
    return isinstance(group, dict) and isinstance(group.get("hooks"), list)


def _is_ours(hook: object) -> bool:
    """Whether the entry runs only mindnet's hook, perhaps by a path or through a program such as `uv run`."""
    return isinstance(hook, dict) and _OUR_COMMAND.fullmatch(str(hook.get("command"))) is not None
