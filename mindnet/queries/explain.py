"""`mindnet explain`: looks up a finding's code, or a template, profile, edge type or node type."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mindnet.dictionary.profile_selection import STANDARD_PROFILES, Profile, resolve_profile
from mindnet.graph.node_types import BUILTIN_NAMES, NodeTypes
from mindnet.index.store import Store
from mindnet.model.dictionary import Dictionary, Provenance, Template
from mindnet.model.errors import MindnetError
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.settings import Settings
from mindnet.model.wording import quoted
from mindnet.rules.registry import RULES
from mindnet.rules.rule import Rule
from mindnet.sources.disk import Disk
from mindnet.sources.vault_root import Root
from mindnet.vault.config.load_config import Setup


class EdgeType(NamedTuple):
    name: str
    description: str


class NodeType(NamedTuple):
    name: str
    other_names: list[str]


Meaning: TypeAlias = Rule | Template | Profile | EdgeType | NodeType


class Glossary:
    """Looks up the templates, profiles, edge types and node types in a vault's dictionary, without reading any note."""

    def __init__(self, root: Root, dictionary_folder: Path | None) -> None:
        setup = Setup(Disk(root.path), RULES.keys, dictionary_folder, Store(None))
        self.settings: Settings = setup.settings
        self.dictionary: Dictionary = setup.dictionary

    @property
    def profiles(self) -> list[str]:
        return list(dict.fromkeys([*self.dictionary.profiles, *STANDARD_PROFILES]))

    @property
    def edge_types(self) -> list[str]:
        """The edge types in the vocabulary, then those that only a template names."""
        return list(dict.fromkeys([*self.dictionary.vocabulary.inverses, *sorted(self.dictionary.template_types)]))

    @property
    def node_types(self) -> list[str]:
        """The node types that some template's slot accepts."""
        slots = (slot for template in self.dictionary.templates for slot in template.slots)
        return list(dict.fromkeys(name for slot in slots for name in slot.node_types))

    @property
    def names(self) -> list[str]:
        templates = (template.name for template in self.dictionary.templates)
        return [*templates, *self.profiles, *self.edge_types, *self.dictionary.vocabulary.words, *self.node_types]

    def meanings(self, name: str) -> Iterator[Meaning]:
        yield from (template for template in self.dictionary.templates if as_name(template.name) == name)
        if name in self.profiles:
            yield resolve_profile(self.dictionary, self.settings, name)
        if (edge_type := self.dictionary.vocabulary.canonical(name)) in self.edge_types:
            yield EdgeType(edge_type, self.dictionary.vocabulary.description(edge_type))
        expand = NodeTypes(self.settings.node_types).expand
        words = [*BUILTIN_NAMES, *(word for rule in self.settings.node_types for word in rule.types)]
        for node_type in (found for found in expand((name,)) if found in self.node_types):
            others = (word for word in dict.fromkeys(words) if word != node_type and node_type in expand((word,)))
            yield NodeType(node_type, list(others))

    def source_of(self, meaning: Meaning) -> Provenance:
        return self.dictionary.sources["vocabulary" if isinstance(meaning, EdgeType) else "templates"]


class Manual(NamedTuple):
    """The index that `explain` shows without an argument: all rules, and the names in the dictionary."""

    rules: list[Rule]
    # None where the vault's settings or dictionary cannot be read, and the notice says why.
    glossary: Glossary | None
    notices: tuple[str, ...]


class Explanation(NamedTuple):
    asked: str
    meanings: list[Meaning]
    glossary: Glossary | None


def look_up(spelled: str | None, open_glossary: Callable[[], Glossary]) -> Manual | Explanation:
    """Returns what a name means, or the index if none is given. Finding codes work even in an unreadable vault."""
    name = as_name(spelled or "")
    rules: list[Meaning] = [RULES[name]] if name in RULES else []
    try:
        glossary = open_glossary()
    except MindnetError as problem:
        if spelled is None:
            return Manual(list(RULES.values()), None, tuple(str(problem).split("\n")))
        if rules:
            return Explanation(name, rules, None)
        raise
    if spelled is None:
        return Manual(list(RULES.values()), glossary, ())
    if meanings := [*rules, *glossary.meanings(name)]:
        return Explanation(name, meanings, glossary)
    hint = did_you_mean(name, [*RULES, *glossary.names]) or " mindnet explain lists them."
    raise MindnetError(f"No finding, template, profile, edge type or node type is called {quoted(spelled)}.{hint}")
