"""Records which profile and dictionary files a report was made with."""

from typing import NamedTuple

from mindnet.dictionary.profile_selection import Profile, resolve_profile
from mindnet.model.dictionary import Provenance
from mindnet.vault.state import VaultState


class ReportBasis(NamedTuple):
    """What a report was made with: the profile and each dictionary file's origin, plus any notices to show."""

    profile: Profile
    sources: dict[str, Provenance]
    notices: tuple[str, ...]


def basis_of(vault: VaultState, profile_name: str | None) -> ReportBasis:
    profile = resolve_profile(vault.dictionary, vault.settings, profile_name)
    notices = vault.notices
    if profile.values is None:
        file = vault.dictionary.sources["templates"].name
        notices += (f'{file} does not define the profile "{profile.name}", so no profile applies.',)
    return ReportBasis(profile, vault.dictionary.sources, notices)
