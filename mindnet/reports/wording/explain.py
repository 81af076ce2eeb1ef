"""The content of `explain`, which the text and Markdown reports share."""

import difflib
import shlex
from typing import NamedTuple

from mindnet.chains.gap_wording import wanted_edge, wanted_types
from mindnet.chains.match import LINK_PENALTY, LINK_POINTS, SLOT_POINTS
from mindnet.dictionary.profile_selection import STANDARD_PROFILES, Profile
from mindnet.model.dictionary import Dictionary, DirectedTypes, Slot, Template
from mindnet.model.names import as_name
from mindnet.model.wording import counted, either
from mindnet.queries.explain import EdgeType, Glossary, NodeType
from mindnet.rules.rule import Rule
from mindnet.text.yaml_edit import yaml_text


class GlossaryEntry(NamedTuple):
    name: str
    kind: str
    summary: str | None
    # Sentences that stand on their own.
    facts: list[str]
    # Captions, each with its items.
    lists: dict[str, list[str]]
    # A caption, and lines to copy.
    example: tuple[str, list[str]]


def entry_of(meaning: Template | Profile | EdgeType | NodeType, asked: str, glossary: Glossary) -> GlossaryEntry:
    if isinstance(meaning, Template):
        entry = _template(meaning)
    elif isinstance(meaning, Profile):
        entry = _profile(meaning, glossary)
    elif isinstance(meaning, EdgeType):
        entry = _edge_type(meaning, asked, glossary.dictionary)
    else:
        entry = _node_type(meaning, asked, glossary.dictionary)
    source = glossary.source_of(meaning)
    origin = "built in" if source.origin == "builtin" else source.name
    lists = {caption: items for caption, items in entry.lists.items() if items}
    return entry._replace(kind=f"{entry.kind}, {origin}", lists=lists)


def _slot(slot: Slot, template: Template) -> str:
    others = either(template.slots[number].id for number in slot.excused_by)
    excuse = " Not needed." if slot.excused else f" Not needed once it has its {others}." if others else ""
    return f"{slot.id} ({wanted_types(slot)}){f': {slot.question}' if slot.question else '.'}{excuse}"


def _template(template: Template) -> GlossaryEntry:
    ids = [slot.id for slot in template.slots]
    if template.about:
        condition = either((ids[number] for number in template.only_with), "and")
        asks = f"It asks only a note that is its {either(ids[number] for number in template.about)}"
        facts = [f"{asks}, and not one that has a whole chain or fits another template better."]
        facts += [f"It asks nothing until it has its {condition}."] if condition else []
    else:
        facts = ["It asks every note that fits one of its slots."]
    if template.required_for:
        facts.append(f"Every {either(template.required_for, 'and')} must have it whole.")
    lists = {
        "Slots": [_slot(slot, template) for slot in template.slots],
        "Links": [f"{ids[link.source]} → {ids[link.target]}: {wanted_edge(link)}" for link in template.links],
    }
    example = (
        "To see how a note fits it",
        [f"mindnet inspect-chains NOTE --template {shlex.quote(template.name)} --why"],
    )
    return GlossaryEntry(template.name, "template", template.description, facts, lists, example)


def _profile(profile: Profile, glossary: Glossary) -> GlossaryEntry:
    links = {
        True: "Links are required: a missing one is a finding, and lowers the score.",
        False: "Links are optional: a missing one is no finding, and only mindnet gaps lists it.",
        None: "Each template decides whether its links are required.",
    }
    slots = counted(profile.min_slots, "filled slot")
    summary = f"Reports the gaps of a chain with at least {slots} and a score of at least {profile.min_score}."
    facts = [
        links[profile.values.required_links if profile.values else None],
        f"A chain scores {SLOT_POINTS} for a filled slot, {LINK_POINTS} for a link, and −{LINK_PENALTY} for a missing"
        " link that is required.",
    ]
    if profile.values is None:
        facts.insert(0, "The templates file does not define it, so these are the values without a profile.")
    if profile.name == as_name(glossary.settings.profile or STANDARD_PROFILES[0]):
        facts.append("It applies here unless --profile names another.")
    example = "To use it", [f"mindnet check --profile {shlex.quote(profile.name)}"]
    return GlossaryEntry(profile.name, "profile", summary, facts, {}, example)


def _edge_type(edge_type: EdgeType, asked: str, dictionary: Dictionary) -> GlossaryEntry:
    name, vocabulary = edge_type.name, dictionary.vocabulary
    inverse = vocabulary.inverse(name)
    facts = [f"{asked} is another way to write {name}."] if asked != name else []
    if inverse == name:
        facts.append("It has no direction.")
    elif inverse:
        facts.append(f"A {name} B is the same edge as B {inverse} A.")
    else:
        facts.append("It has no inverse." if name in vocabulary.words else "The vocabulary does not list it.")
    facts += _reasoning_facts(name, dictionary)
    if aliases := [word for word, meaning in vocabulary.words.items() if meaning == name and word != name]:
        facts.append(f"Also written as {either(aliases)}.")
    joins = []
    for template in dictionary.templates:
        typed = [(link.source, link.target, link.edge_types or ()) for link in template.links]
        pairs = [(start, end) for start, end, types in typed if name in types]
        pairs += [(end, start) for start, end, types in typed if inverse != name and inverse in types]
        if found := ", ".join(f"{template.slots[start].id} → {template.slots[end].id}" for start, end in pairs):
            joins.append(f"{template.name}: {found}")
    facts += [] if joins else ["No template asks for it by name."]
    example = "Write it in one of these ways, the last as a property"
    ways = [f"> [!edge] {name}: [[Another note]]", f"{name}:: [[Another note]]", f'{name}: "[[Another note]]"']
    return GlossaryEntry(name, "edge type", edge_type.description, facts, {"In templates": joins}, (example, ways))


def _reasoning_facts(name: str, dictionary: Dictionary) -> list[str]:
    reasons = dictionary.reasons
    chosen = either(sorted(reasons.chosen_types))
    sentences: list[tuple[DirectedTypes, str]] = [
        (reasons.premise_edges, "{end} rests on {start}, so mindnet warns if {start} falls."),
        (reasons.cause_edges, "{end} rests on {start} if {end} is of the type {chosen}."),
        (reasons.superseding_edges, "{end} falls, and mindnet warns at what rests on it."),
        (reasons.disputing_edges, "both are disputed, unless they are facts."),
    ]
    return [
        f"With A {name} B, " + sentence.format(start=start, end=end, chosen=chosen)
        for ways, sentence in sentences
        if name in ways.forward | ways.backward
        for start, end in [("A", "B") if name in ways.forward else ("B", "A")]
    ]


def _node_type(node_type: NodeType, asked: str, dictionary: Dictionary) -> GlossaryEntry:
    name, reasons = node_type.name, dictionary.reasons
    facts = [f"A note of the type {asked} counts as {name}."] if asked != name else []
    if name in reasons.fact_types:
        facts.append("It is a fact: it rests on nothing, and cannot be disputed.")
    if name in reasons.reasoned_types:
        facts.append("It needs a reason, or it is ungrounded.")
    if node_type.other_names:
        facts.append(f"Also written as {either(node_type.other_names)}.")
    fills = [
        f"{template.name}: {either(ids)}"
        for template in dictionary.templates
        if (ids := [slot.id for slot in template.slots if name in slot.node_types])
    ]
    example = "Give a note this property", [f"type: {yaml_text(name)}"]
    return GlossaryEntry(name, "node type", None, facts, {"The slots that it fills": fills}, example)


def sample_caption(rule: Rule) -> str:
    """Returns the sentence that introduces a rule's sample."""
    return f"`mindnet {rule.command}` reports it until you make this change:"


def sample_diff(rule: Rule) -> dict[str, list[str]]:
    """Returns the lines of each sample file, with "-" and "+" before those that change to clear the finding."""
    return {
        path: [
            row.rstrip()
            for row in difflib.ndiff(rule.failing.get(path, "").splitlines(), mended.splitlines())
            if not row.startswith("?")  # ndiff's hints at changed columns
        ]
        for path, mended in (rule.failing | rule.passing).items()
    }
