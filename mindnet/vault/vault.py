"""The former names of `vault/state.py`, until every caller has moved."""

from mindnet.vault.state import Contents, open_vault
from mindnet.vault.state import VaultState as Vault

__all__ = ["Contents", "Vault", "open_vault"]
