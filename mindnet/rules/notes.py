"""Findings about notes as files: faults in one, and an id that two share."""

from collections.abc import Iterator

from mindnet.model.finding import Finding, Place
from mindnet.model.names import fold
from mindnet.model.wording import quoted
from mindnet.vault.vault import Vault


def fault_findings(vault: Vault, path: str) -> Iterator[Finding]:
    for fault in vault.note(path).faults:
        yield Finding(fault.code, path, fault.line, fault.column, fault.message, (path,))


def duplicate_ids(vault: Vault) -> Iterator[Finding]:
    holders: dict[str, list[str]] = {}
    for path in vault.included_paths:
        if "id" in (note := vault.note(path)).properties:
            for value in dict.fromkeys(map(fold, note.values("id"))):
                holders.setdefault(value, []).append(path)
    # One for each further holder, so that a baseline still fits when one of several is mended.
    for value, (first, *others) in holders.items():
        for path in others:
            message = f"{first} and {path} have the same id, {quoted(value)}."
            yield Finding("duplicate_id", path, 1, 0, message, (value, path), (Place(path, 1), Place(first, 1)))
