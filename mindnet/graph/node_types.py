"""Works out a node's types from its stated types, the `nodeTypes` setting and the built-in synonyms."""

import re
from fnmatch import translate

from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import WILDCARD
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.grouping import grouped
from mindnet.model.names import heading_name
from mindnet.model.note import Note
from mindnet.model.settings import TypeRule

_SYNONYMS = {
    "experience": "incident postmortem post_mortem erfahrung erlebnis vorfall",
    "insight": "lesson learning lesson_learned takeaway erkenntnis einsicht lektion",
    "decision": "adr decision_record entscheidung beschluss",
    "event": "ereignis",
    "value": "wert",
    "principle": "prinzip grundsatz",
    "belief": "überzeugung glaubenssatz",
    "claim": "hypothesis thesis behauptung hypothese these",
    "observation": "measurement beobachtung messung",
    "experiment": "trial versuch",
    "goal": "objective ziel",
    "risk": "risiko",
    "task": "todo aufgabe",
    "project": "projekt vorhaben",
    "concept": "konzept begriff",
    "source": "quelle",
    "journal": "diary tagebuch",
    "profile": "profil",
    "trait": "eigenschaft",
    "skill": "fähigkeit",
    "role": "rolle",
    "milestone": "meilenstein",
    "open_question": "question frage offene_frage",
}
BUILTIN_NAMES = {name: node_type for node_type, names in _SYNONYMS.items() for name in names.split()}


class NodeTypes:
    """Works out the types of notes and sections, using the `nodeTypes` setting and the built-in synonyms."""

    def __init__(self, rules: tuple[TypeRule, ...]) -> None:
        self._rules = rules
        self._renamed = grouped((name, rule.node_type) for rule in rules for name in rule.types)
        self._headings = [
            (note_type, _heading_pattern(heading), rule.node_type)
            for rule in rules
            for note_type, heading in rule.headings
        ]

    def of_note(self, path: str, note: Note) -> tuple[str, ...]:
        mapped = [rule.node_type for rule in self._rules if _applies(rule, path, note)]
        return self.expand((*(note.names("type") or note.field_types), *mapped))

    def of_heading(self, heading: str, note_types: tuple[str, ...]) -> tuple[str, ...]:
        """Returns the types that the setting `headings` gives a section with this heading, in a note of these types."""
        if not self._headings:
            return ()
        return tuple(
            node_type
            for note_type, pattern, node_type in self._headings
            if (note_type == WILDCARD or note_type in note_types) and pattern.match(heading_name(heading))
        )

    def edge_types_to_note(self, section_types: tuple[str, ...]) -> list[str]:
        """Returns the types of the edges that lead from a section of these types to its note."""
        return [rule.joined_by for rule in self._rules if rule.joined_by and rule.node_type in section_types]

    @cached_method
    def expand(self, given: tuple[str, ...]) -> tuple[str, ...]:
        """Returns the given type names, each preceded by the types that it is a synonym of.

        A synonym in the settings overrides a built-in one. With no names, the result is the unknown type.
        """
        names = []
        for name in given:
            for meaning in self._renamed.get(name, [name]):
                names += [BUILTIN_NAMES.get(meaning, meaning) if meaning not in self._renamed else meaning, meaning]
            names.append(name)
        return tuple(dict.fromkeys(names)) or (UNKNOWN_TYPE,)


def _heading_pattern(name: str) -> re.Pattern[str]:
    """Compiles a heading of the settings, in which `*` stands for any text and no other character is special."""
    return re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", name.rstrip(":"))))


def _applies(rule: TypeRule, path: str, note: Note) -> bool:
    return (
        path.lower().startswith(rule.folders)
        or any(f"{tag}/".startswith(f"{wanted}/") for wanted in rule.tags for tag in note.tags)
        or any(value in note.names(key) for key, value in rule.properties)
    )
