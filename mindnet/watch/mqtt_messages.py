"""Converts events to MQTT messages, each with a topic, a frame and a body, as docs/watch.md specifies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mindnet.chains.match_edge_locations import Chain
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.model.finding import SEVERITIES, Finding
from mindnet.model.wording import clipped
from mindnet.reports.json.council import progress_json
from mindnet.reports.json.serializers import Json, chain_json, dumps, finding_json
from mindnet.watch.events import BUILTIN_ROLES, VAULT_ROLE, Event, Receiver, Registration

BROADCAST = "broadcast"
# A topic can hold 65,535 bytes, and an encoded character takes up to twelve.
_LONGEST_NAME = 200
_NONCHARACTERS = "\ufdd0-\ufdef" + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
# Characters that are special in a topic, or that make a broker close the connection.
_TO_ENCODE = re.compile(f"[/+#%\x00-\x1f\x7f-\x9f\ud800-\udfff{_NONCHARACTERS}]")


class Message(NamedTuple):
    topic: str
    frame: Json
    body: Json

    def line(self) -> str:
        return dumps(self._asdict(), indent=None)

    def payload(self) -> bytes:
        return dumps({"frame": self.frame, "body": self.body}, indent=None).rstrip().encode()


class Sender:
    """Builds one vault's MQTT messages, both events and responses, and names the topics on which it takes requests."""

    def __init__(self, namespace: str, vault_id: str) -> None:
        self.id = vault_id
        self._top = f"/{_topic_level(namespace)}"
        self._own = f"{self._top}/{_name_level(vault_id, vault_id in BUILTIN_ROLES)}"
        self.request_topics = [f"{self._top}/{VAULT_ROLE}/{BROADCAST}/Inspect/Request", f"{self._own}/Inspect/Request"]

    def messages(self, event: Event) -> Iterator[Message]:
        body = _body(event.subject)
        for receiver in event.receivers:
            frame = self._frame(_receiver_json(receiver), event.type, event.conversation)
            if event.paired_with:
                frame["replaces" if event.type == "Finding/Raised" else "replacedBy"] = event.paired_with
            yield Message(f"{self._address(receiver)}/{event.type}", frame, body)

    def response(self, receiver: Json, conversation: object, body: Json) -> Message:
        kind = "Inspect/Response"
        return Message(f"{self._top}/{VAULT_ROLE}/{kind}", self._frame(receiver, kind, conversation), body)

    def _frame(self, receiver: Json, kind: str, conversation: object) -> Json:
        sender = {"id": self.id, "role": VAULT_ROLE}
        return {"sender": sender, "receiver": receiver, "type": kind, "conversationId": conversation}

    def _address(self, receiver: Receiver) -> str:
        owner, team, role, is_role_name = receiver
        if owner:
            return f"{self._top}/{_name_level(owner, is_role_name)}"
        if not role:
            return self._own
        level = _name_level(role, role == VAULT_ROLE)
        return f"{self._top}/{_name_level(team, is_role_name)}/{level}" if team else f"{self._top}/{level}/{BROADCAST}"


def _receiver_json(receiver: Receiver) -> Json:
    owner, team, role = receiver.owner, receiver.team, receiver.role
    # Every receiver treats the id Broadcast as its own, whatever its capitalisation.
    if owner and owner.lower() == BROADCAST:
        owner = _name_level(owner, is_role_name=False)
    return {"id": f"{team}_{role}" if team else owner, "role": role}


def _body(subject: Registration | Finding | Chain | FollowUpGroup) -> Json:
    match subject:
        case Registration(state, severities):
            return {"state": state, "findings": {level: severities[level] for level in reversed(SEVERITIES)}}
        case Finding():
            return finding_json(subject)
        case Chain():
            return chain_json(subject)
        case FollowUpGroup():
            return progress_json(subject)


def _name_level(text: str, is_role_name: bool) -> str:
    """Escapes a name for use as one level of an MQTT topic.

    If the name equals a role or `broadcast`, its first letter is percent-encoded, so that their topics stay distinct.
    """
    if is_role_name or text.lower() == BROADCAST:
        return _percent_encoded(text[0]) + _topic_level(text[1:])
    return _topic_level(text)


def _topic_level(text: str) -> str:
    return _TO_ENCODE.sub(lambda found: _percent_encoded(found.group()), clipped(text, _LONGEST_NAME))


def _percent_encoded(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogatepass"))
