"""Chooses who receives an event about a note: its owners, else its teams, else everyone with the role."""

from collections.abc import Iterable

from mindnet.model.finding import Finding
from mindnet.model.names import fold, nfc, written_name
from mindnet.rules.registry import RULES
from mindnet.vault.state import VaultState
from mindnet.watch.events import Receiver

CHAIN_ROLE, COUNCIL_ROLE, VAULT_ROLE = "Reviewer", "Council", "VaultState"
BUILTIN_ROLES = frozenset({CHAIN_ROLE, COUNCIL_ROLE, *(rule.role for rule in RULES.values())})
_SPELLINGS = {fold(role): role for role in BUILTIN_ROLES}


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
