"""Requests for an inspection. Anyone who can publish can send one, so nothing in it is trusted."""

import json
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.names import fold, nfc
from mindnet.model.wording import either, quoted
from mindnet.queries.inspect import InspectOptions, inspect_note
from mindnet.reports.json.serializers import Json
from mindnet.reports.renderers import json_of
from mindnet.vault.vault import Vault
from mindnet.watch.messages import BROADCAST, Message, Sender
from mindnet.watch.routing import VAULT_ROLE

MAX_REQUEST_BYTES = 10_000
MAX_ANSWER_BYTES = 1_000_000
MOST_WAITING = 100
_FIELDS = ("note", "section", "profile", "template")


class _Request(NamedTuple):
    sender: Json
    conversation: object
    body: Json


class Requests:
    """`receive` runs in the connection's thread, and `answer_one` in the engine's."""

    def __init__(self, sender: Sender, wake: Callable[[], None], warn: Callable[[str], None]) -> None:
        self.topics = sender.request_topics
        self._sender, self._wake, self._warn = sender, wake, warn
        # The oldest go first, since whoever sent them is the likeliest to have given up.
        self._waiting: deque[_Request] = deque(maxlen=MOST_WAITING)
        self._was_flooded = False

    def receive(self, payload: bytes) -> None:
        if request := _read(payload, self._sender.id):
            if len(self._waiting) == MOST_WAITING and not self._was_flooded:
                self._was_flooded = True
                self._warn(f"Requests come faster than they are answered. Only the latest {MOST_WAITING} wait.")
            self._waiting.append(request)
            self._wake()

    def answer_one(self, snapshot: Snapshot, room_for: Callable[[str], int]) -> Message | None:
        """Only one, so that a change in the vault never waits for more. `room_for` gives a topic's largest payload."""
        if not self._waiting:
            return None
        sender, conversation, body = self._waiting.popleft()
        self._wake()
        try:
            answer = self._sender.response(sender, conversation, _report(snapshot, body))
            if len(answer.payload()) > (most := min(MAX_ANSWER_BYTES, room_for(answer.topic))):
                raise MindnetError(f"The report has more than {most:,} bytes. Ask about one section.")
            return answer
        except MindnetError as problem:
            error = problem.spelled({key: key for key in _FIELDS})
        except Exception as problem:  # Whatever a stranger asks, watching goes on.
            self._warn(f"A request met an internal error: {problem!r}.")
            error = "An internal error kept the request from being answered."
        return self._sender.response(sender, conversation, {"error": error})


def _read(payload: bytes, vault_id: str) -> _Request | None:
    """None for junk, and for what is meant for another."""
    try:
        message = json.loads(payload) if len(payload) <= MAX_REQUEST_BYTES else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(message, dict):
        return None
    frame, body = message.get("frame") or {}, message.get("body")
    if not isinstance(frame, dict) or not isinstance(body, dict):
        return None
    sender, receiver, conversation = (
        _party(frame.get("sender")),
        _party(frame.get("receiver")),
        frame.get("conversationId"),
    )
    if sender is None or receiver is None or not isinstance(conversation, str | int | None):
        return None
    to, role = (fold(receiver[key] or "") for key in ("id", "role"))
    is_ours = not (to or role) or to in (fold(vault_id), BROADCAST) or role == fold(VAULT_ROLE)
    return _Request(sender, conversation, body) if is_ours else None


def _party(value: Any) -> Json | None:
    if not isinstance(value, dict | None):
        return None
    party = {key: (value or {}).get(key) for key in ("id", "role")}
    return party if all(isinstance(text, str | None) for text in party.values()) else None


def _report(snapshot: Snapshot, body: Json) -> Json:
    note, section, profile, template = (body.get(key) for key in _FIELDS)
    section = str(section) if type(section) is int else section
    if not isinstance(note, str) or not all(isinstance(text, str | None) for text in (section, profile, template)):
        raise MindnetError(f"The body needs note, and may have {either(_FIELDS[1:], 'and')}, each as text.")
    vault, asked = snapshot.vault, snapshot.options
    options = InspectOptions(
        section, None, profile or asked.profile, template, include_candidates=asked.include_candidates
    )
    # In full, or a namesake in the working folder would come first.
    return json_of(inspect_note(snapshot, str(vault.root / _note_named(vault, note)), options))


def _note_named(vault: Vault, name: str) -> str:
    """From the vault's own list. The disk is not asked, so an answer cannot tell what else is on it."""
    path, rivals = None, list[str]()
    if name and ".." not in name.replace("\\", "/").split("/"):
        path, others = (nfc(name), ()) if vault.has_note(nfc(name)) else vault.resolver.resolve(name, "")
        rivals = [other for other in others if not vault.is_excluded(other)]
        # It keeps every name that it was asked about.
        vault.resolver.forget()
    if not path or not vault.has_note(path) or vault.is_excluded(path):
        raise MindnetError(f"The vault has no note {quoted(name)}.")
    if rivals:
        raise MindnetError(f"{quoted(name)} could be {either([path, *rivals[:4]])}. Give its path.")
    return path
