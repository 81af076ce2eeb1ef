"""What happened, and who is to hear of it."""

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
    """An owner, a team's role, or whoever has the role."""

    owner: str | None = None
    team: str | None = None
    role: str | None = None
    # Whether the owner or the team has the name of a role.
    is_namesake: bool = False


class Registration(NamedTuple):
    state: Literal["online", "offline"]
    severities: Counter[str]


class Event(NamedTuple):
    type: EventType
    subject: Registration | Finding | Chain | FollowUpGroup
    conversation: str
    receivers: tuple[Receiver, ...] = (Receiver(),)
    # Where a finding is cleared only to be raised in another form: the conversation of the other event of the two.
    twin: str | None = None


def conversation_id(vault_id: str, *about: object) -> str:
    """Made of what the conversation is about and nothing else, so that a restart finds the same one."""
    return sha256(ascii((vault_id, *about)).encode()).hexdigest()[:32]
