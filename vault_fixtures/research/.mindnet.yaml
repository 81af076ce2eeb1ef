# This file marks the vault's root.
