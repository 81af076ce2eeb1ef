"""The events that `mindnet watch` emits, and their receivers."""

from collections import Counter
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from mindnet.chains.match_evidence import Chain
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.model.finding import Finding

EventType: TypeAlias = Literal[
    "register", "Finding/Raised", "Finding/Cleared", "Chain/Completed", "Chain/Broken", "Council/Ready"
]


class Receiver(NamedTuple):
    """Whom an event is for: a note's owner, a role within a team, or everyone with a role."""

    owner: str | None = None
    team: str | None = None
    role: str | None = None
    # Whether the owner or the team has the name of a role.
    is_role_name: bool = False


class Registration(NamedTuple):
    state: Literal["online", "offline"]
    severities: Counter[str]


class Event(NamedTuple):
    type: EventType
    subject: Registration | Finding | Chain | FollowUpGroup
    conversation: str
    receivers: tuple[Receiver, ...] = (Receiver(),)
    # If a finding is cleared and raised again in another form: the conversation id of the other event.
    paired_with: str | None = None


def conversation_id(vault_id: str, *about: object) -> str:
    """Returns an id that depends only on the arguments, so that it is the same after a restart."""
    return sha256(ascii((vault_id, *about)).encode()).hexdigest()[:32]
