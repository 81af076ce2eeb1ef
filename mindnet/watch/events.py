"""The events that `mindnet watch` emits, and who receives them: a note's owners, else its teams, else a role."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from mindnet.chains.match_edge_locations import Chain
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.model.finding import Finding
from mindnet.model.names import fold, nfc, written_name
from mindnet.rules.registry import RULES
from mindnet.vault.state import VaultState

CHAIN_ROLE, COUNCIL_ROLE, VAULT_ROLE = "Reviewer", "Council", "Vault"
BUILTIN_ROLES = frozenset({CHAIN_ROLE, COUNCIL_ROLE, *(rule.role for rule in RULES.values())})
_SPELLINGS = {fold(role): role for role in BUILTIN_ROLES}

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
    """The watcher's announcement that it is online or offline, with its counts of findings by severity."""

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
    """Returns the id that ties the events about one thing together, such as a finding's raising and clearing.

    It depends only on the arguments, so it is the same after a restart.
    """
    return sha256(ascii((vault_id, *about)).encode()).hexdigest()[:32]


def _custom_roles(vault: VaultState) -> dict[str, str]:
    """Returns the role that the settings give each finding code. A built-in role gets its own capitalisation."""
    return {code: _SPELLINGS.get(fold(role), nfc(role)) for code, role in vault.settings.roles.items()}


def receivers_of_finding(vault: VaultState, finding: Finding) -> tuple[Receiver, ...]:
    role = _custom_roles(vault).get(finding.code, RULES[finding.code].role)
    return receivers(vault, [finding.file], role)


def receivers(vault: VaultState, paths: Iterable[str], role: str) -> tuple[Receiver, ...]:
    """Returns the receivers of an event about these notes, without duplicates."""
    roles = {VAULT_ROLE, *BUILTIN_ROLES, *_custom_roles(vault).values()}
    found: list[Receiver] = []
    for owners, teams in (owners_and_teams(vault, path) for path in paths):
        found += [Receiver(owner=owner, is_role_name=owner in roles) for owner in owners]
        found += [Receiver(team=team, role=role, is_role_name=team in roles) for team in teams if not owners]
    return tuple(dict.fromkeys(found)) or (Receiver(role=role),)


def owners_and_teams(vault: VaultState, path: str) -> tuple[list[str], list[str]]:
    if not vault.has_note(path):
        return [], []
    owners, teams = (map(written_name, vault.note(path).values(key)) for key in ("owner", "team"))
    return sorted(set(map(nfc, filter(None, owners)))), sorted(set(map(nfc, filter(None, teams))))
