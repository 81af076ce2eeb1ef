"""Receives and answers inspection requests over MQTT. Anyone can send one, so none is trusted."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.reasoncodes import ReasonCode

from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.names import fold, nfc
from mindnet.model.wording import either, quoted
from mindnet.queries.inspect import InspectOptions, inspect_note
from mindnet.reports.json.serializers import Json
from mindnet.reports.renderers import json_of
from mindnet.vault.state import VaultState
from mindnet.watch.events import VAULT_ROLE
from mindnet.watch.mqtt_messages import BROADCAST, Message, Sender

# Reading a flood at full speed would take the processor from the engine. What is not read waits at the broker.
_SECONDS_A_MESSAGE = 0.002
MAX_REQUEST_BYTES = 10_000
MAX_ANSWER_BYTES = 1_000_000
MOST_WAITING = 100
_FIELDS = ("note", "section", "profile", "template")


class _Request(NamedTuple):
    sender: Json
    conversation: object
    body: Json


class Requests:
    """Parses and queues inspection requests, and answers them one at a time.

    `receive` runs in the connection's thread, and `answer_one` in the main thread.
    """

    def __init__(self, sender: Sender, wake: Callable[[], None], warn: Callable[[str], None]) -> None:
        self.topics = sender.request_topics
        self._sender, self._wake, self._warn = sender, wake, warn
        # When it is full the oldest is dropped, since its sender is the likeliest to have given up.
        self._waiting: deque[_Request] = deque(maxlen=MOST_WAITING)
        self._was_flooded = False

    def receive(self, payload: bytes) -> None:
        if request := _parse_request(payload, self._sender.id):
            if len(self._waiting) == MOST_WAITING and not self._was_flooded:
                self._was_flooded = True
                self._warn(f"Requests come faster than they are answered. Only the latest {MOST_WAITING} wait.")
            self._waiting.append(request)
            self._wake()

    def answer_one(self, snapshot: Snapshot, max_payload: Callable[[str], int]) -> Message | None:
        """Returns the answer to the oldest request, if any. `max_payload` gives the size limit for a topic."""
        if not self._waiting:
            return None
        sender, conversation, body = self._waiting.popleft()
        self._wake()
        try:
            answer = self._sender.response(sender, conversation, _inspect(snapshot, body))
            if len(answer.payload()) > (most := min(MAX_ANSWER_BYTES, max_payload(answer.topic))):
                raise MindnetError(f"The report has more than {most:,} bytes. Ask about one section.")
            return answer
        except MindnetError as problem:
            error = problem.spelled({key: key for key in _FIELDS})
        except Exception as problem:  # Whatever a stranger asks, watching goes on.
            self._warn(f"A request met an internal error: {problem!r}.")
            error = "An internal error kept the request from being answered."
        return self._sender.response(sender, conversation, {"error": error})


def _parse_request(payload: bytes, vault_id: str) -> _Request | None:
    """Returns the request in a payload, or None if it is malformed or addressed to another vault."""
    try:
        message = json.loads(payload) if len(payload) <= MAX_REQUEST_BYTES else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(message, dict):
        return None
    frame, body = message.get("frame") or {}, message.get("body")
    if not isinstance(frame, dict) or not isinstance(body, dict):
        return None
    sender, receiver = _party(frame.get("sender")), _party(frame.get("receiver"))
    conversation = frame.get("conversationId")
    if sender is None or receiver is None or not isinstance(conversation, str | int | None):
        return None
    to, role = (fold(receiver[key] or "") for key in ("id", "role"))
    is_ours = not (to or role) or to in (fold(vault_id), BROADCAST) or role == fold(VAULT_ROLE)
    return _Request(sender, conversation, body) if is_ours else None


def _party(value: Any) -> Json | None:
    """Returns the id and role of a frame's sender or receiver, or None if they are malformed."""
    if not isinstance(value, dict | None):
        return None
    party = {key: (value or {}).get(key) for key in ("id", "role")}
    return party if all(isinstance(text, str | None) for text in party.values()) else None


def _inspect(snapshot: Snapshot, body: Json) -> Json:
    note, section, profile, template = (body.get(key) for key in _FIELDS)
    section = str(section) if type(section) is int else section
    if not isinstance(note, str) or not all(isinstance(text, str | None) for text in (section, profile, template)):
        raise MindnetError(f"The body needs note, and may have {either(_FIELDS[1:], 'and')}, each as text.")
    vault, asked = snapshot.vault, snapshot.options
    options = InspectOptions(
        section, None, profile or asked.profile, template, include_candidates=asked.include_candidates
    )
    # An absolute path, so that a file of the same name in the working folder is not taken instead.
    return json_of(inspect_note(snapshot, str(vault.root / _find_note(vault, note)), options))


def _find_note(vault: VaultState, name: str) -> str:
    """Returns the path of the named note. It searches only the index, so that answers reveal no other files."""
    path, namesakes = None, list[str]()
    if name and ".." not in name.replace("\\", "/").split("/"):
        path, others = (nfc(name), ()) if vault.has_note(nfc(name)) else vault.resolver.resolve(name, "")
        namesakes = [other for other in others if not vault.is_excluded(other)]
        # The resolver caches each name, so requests could otherwise fill the memory.
        vault.resolver.forget()
    if not path or not vault.has_note(path) or vault.is_excluded(path):
        raise MindnetError(f"The vault has no note {quoted(name)}.")
    if namesakes:
        raise MindnetError(f"{quoted(name)} could be {either([path, *namesakes[:4]])}. Give its path.")
    return path


class Subscription:
    """Receives requests over an MQTT connection of their own. The `_on_…` methods run in paho's thread.

    If they shared the connection for events, a flood of requests would delay the broker's acknowledgements of events,
    or make it drop them.
    """

    def __init__(self, client: Client, requests: Requests, warn: Callable[[str], None]) -> None:
        """Sets the client's callbacks. They ignore a lost broker or a refused login, which `Connection` reports."""
        self.client, self._requests, self._warn = client, requests, warn
        # Set once the first attempt has come to an end, good or bad.
        self.was_tried = threading.Event()
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_message = self._on_message
        client.on_connect_fail = client.on_disconnect = lambda *_: self.was_tried.set()

    def _on_connect(self, client: Client, _: Any, _flags: Any, code: ReasonCode, _properties: Any) -> None:
        if not code.is_failure:
            client.subscribe([(topic, 1) for topic in self._requests.topics])

    def _on_subscribe(self, _client: Client, _: Any, _id: int, codes: list[ReasonCode], _properties: Any) -> None:
        if any(code.is_failure for code in codes):
            self._warn("The broker does not let this client hear requests.")
        self.was_tried.set()

    def _on_message(self, _client: Client, _: Any, message: MQTTMessage) -> None:
        if not message.retain:
            self._requests.receive(bytes(message.payload))
        time.sleep(_SECONDS_A_MESSAGE)
