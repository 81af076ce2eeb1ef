"""The sentences that name the profile and the dictionary files with which a report was made."""

from mindnet.dictionary.profile_selection import Profile
from mindnet.model.dictionary import Provenance
from mindnet.model.wording import counted

_PROFILE_ORIGINS = {"cli": "--profile", "settings": "settings", "default": "default", "council": "council"}


def profile_sentence(profile: Profile) -> str:
    required = profile.values.required_links if profile.values else None
    links = {True: "links required", False: "links optional", None: "templates decide if links are required"}
    gate = f"gaps from {counted(profile.min_slots, 'slot')}, score {profile.min_score}"
    return f"{profile.name} ({_PROFILE_ORIGINS[profile.resolved_from]}): {links[required]}; {gate}"


def sources_sentence(sources: dict[str, Provenance]) -> str:
    own = [source.name for source in sources.values() if source.origin != "builtin"]
    builtin = [kind for kind, source in sources.items() if source.origin == "builtin"]
    return ", ".join([*own, *([f"built-in {', '.join(builtin)}"] if builtin else [])]) if own else "built in"
