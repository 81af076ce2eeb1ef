"""Chooses the matching profile, which decides whether links are required and which matches may report gaps."""

from typing import Literal, NamedTuple

from mindnet.model.dictionary import Dictionary, ProfileValues, Template
from mindnet.model.errors import MindnetError, Option
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.settings import Settings
from mindnet.model.wording import counted, either, quoted

STANDARD_PROFILES = ("discovery", "decisioning")


class RequiredLinks(NamedTuple):
    value: bool
    origin: Literal["profile", "template", "defaults", "builtin"]


class Profile(NamedTuple):
    name: str
    resolved_from: Literal["cli", "settings", "default", "council"]
    # None where the templates file does not define it.
    values: ProfileValues | None
    default_required_links: bool | None

    @property
    def min_slots(self) -> int:
        value = self.values.min_slots_filled_for_gap_findings if self.values else None
        return 2 if value is None else value

    @property
    def min_score(self) -> int:
        return (self.values.min_score_for_gap_findings if self.values else None) or 0

    def required_links(self, template: Template) -> RequiredLinks:
        if self.values and self.values.required_links is not None:
            return RequiredLinks(self.values.required_links, "profile")
        if template.required_links is not None:
            return RequiredLinks(template.required_links, "template")
        if self.default_required_links is not None:
            return RequiredLinks(self.default_required_links, "defaults")
        return RequiredLinks(False, "builtin")

    def withholds(self, slots_filled: int, score: int) -> str | None:
        """Returns why a match is too weak for its gaps to be reported, or None if it is strong enough."""
        reasons = []
        if slots_filled < self.min_slots:
            reasons.append(f"{counted(slots_filled, 'slot')} is below {self.min_slots}")
        if score < self.min_score:
            reasons.append(f"score {score} is below {self.min_score}")
        return " and ".join(reasons) or None


def resolve_profile(dictionary: Dictionary, settings: Settings, asked: str | None) -> Profile:
    spelled = asked or settings.profile or "discovery"
    name = as_name(spelled)
    if name not in dictionary.profiles and name not in STANDARD_PROFILES:
        key = "templateMatchingProfile"
        place = Option("profile") if asked else f"{settings.origins[key]}: {key}"
        defined = either(sorted(dictionary.profiles), "and") or "none"
        source = dictionary.sources["templates"].name.replace("builtin", "the built-in dictionary")
        raise MindnetError(
            place,
            f": there is no profile {quoted(spelled)}; {source} defines {defined}.",
            did_you_mean(name, dictionary.profiles),
        )
    origin: Literal["cli", "settings", "default"] = "cli" if asked else "settings" if settings.profile else "default"
    return Profile(name, origin, dictionary.profiles.get(name), dictionary.default_required_links)
