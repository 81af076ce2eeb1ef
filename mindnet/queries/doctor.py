"""`mindnet doctor`: what mindnet sees in a vault, and what to do next."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, starmap
from pathlib import Path
from typing import NamedTuple

from mindnet.chains.match import score
from mindnet.dictionary.file_names import FILE_NAMES, FoundFiles
from mindnet.dictionary.outdated_templates import outdated_copies
from mindnet.dictionary.profile_selection import Profile, resolve_profile
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Template
from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.typo_index import TypoIndex
from mindnet.model.wording import counted, either, quoted
from mindnet.queries.doctor_logs import log_advice, summarize_log, unread_logs
from mindnet.queries.untyped_vault_hints import most_linked_unwritten
from mindnet.queries.vault_statistics import NoteGroup, SuggestedTemplate, VaultStatistics
from mindnet.vault.config.dictionary_files import find_files, vault_folder
from mindnet.vault.records.find_collections import folders_to_name
from mindnet.vault.records.record_collection import RecordCollection
from mindnet.vault.state import VaultState


class Advice(NamedTuple):
    text: str
    # A command, or lines for a file.
    paste: tuple[str, ...] = ()


class CollectionSummary(NamedTuple):
    """A folder of decision records, with why it was recognised and how many records have each status."""

    # "." for the root.
    folder: str
    reason: str
    records: int
    statuses: Counter[str]


class Diagnosis:
    def __init__(self, snapshot: Snapshot, dictionary_folder: Path | None) -> None:
        vault, graph, dictionary = snapshot.vault, snapshot.graph, snapshot.vault.dictionary
        paths, words, inverse = vault.notes.included_paths, dictionary.vocabulary.words, dictionary.vocabulary.inverse
        self.root, self.root_reason, self.basis = vault.root, vault.root_reason, snapshot.basis

        self.notes, self.excluded = len(paths), len(vault.notes.paths) - len(paths)
        self.attachments = len(vault.attachments)
        statistics = self.statistics = VaultStatistics(graph)
        self.faults = Counter(fault.code for path in paths for fault in vault.note(path).faults)
        self.unknown_relations = Counter(name for name in statistics.edge_types.elements() if name not in words)
        self.unwritten = most_linked_unwritten(graph, paths)
        self.collections = [_collection_summary(graph, collection) for collection in vault.records.collections]
        self.logs = list(map(summarize_log, vault.logs.all))
        self.unread_logs = unread_logs(graph)
        # Why the relations of the Discourse Graphs plugin make an edge or none, with their numbers. None without it.
        self.relations = vault.discourse.outcomes() if vault.discourse else None

        self.ignored_keys = dictionary.ignored_keys
        self.two_way_roles = [
            name
            for name, role in dictionary.roles.items()
            if any(inverse(listed) != listed and inverse(listed) in role.edge_types for listed in role.edge_types)
        ]
        names = tuple(statistics.type_names)
        general = (template for template in dictionary.templates if not template.for_records)
        self.unfit_templates = [each.name for each in general if not any(slot.takes(names) for slot in each.slots)]
        # Edge types that templates ask for and the vocabulary lacks.
        self.undeclared_types = sorted(dictionary.template_types - words.keys())
        profiles = [resolve_profile(dictionary, vault.settings, name) for name in dictionary.profiles or ["discovery"]]
        gapless = {p.name: [t.name for t in dictionary.templates if not _can_raise_a_gap(t, p)] for p in profiles}
        # For each profile, the templates whose incomplete chains can never reach its minimum slots and score.
        self.gapless_templates = {name: templates for name, templates in gapless.items() if templates}
        files = find_files(vault.source, vault.settings, dictionary_folder)
        # False also for a copy of the built-in ones.
        self.has_own_templates = files.chosen["templates"].text != files.builtin["templates"].text

        about_logs = starmap(Advice, log_advice(vault, self.unread_logs))
        self.advice = [*_upgrade_advice(vault, files), *about_logs, *_advice(graph, statistics)]


def _collection_summary(graph: Graph, collection: RecordCollection) -> CollectionSummary:
    statuses = (graph.outline(record.path).status for record in collection.records)
    texts = Counter(status.text for status in statuses if status)
    return CollectionSummary(collection.folder or ".", collection.reason, len(collection.records), texts)


def _record_advice(vault: VaultState) -> Advice:
    named = vault.setup.records.named
    # One that the user has named outranks a larger one, which may be a folder of test fixtures.
    main = max(
        (found for found in vault.records.collections if found.records),
        key=lambda found: (found.folder in named, not _is_test_data(found.folder), len(found.records)),
    )
    folder = shlex.quote(main.folder or ".")
    commands = f"mindnet check {folder}", f"mindnet list {folder}"
    return Advice("Check the decision records, then read their log:", commands)


def _is_test_data(folder: str) -> bool:
    return not {"test", "tests", "testdata", "fixtures", "examples"}.isdisjoint(folder.lower().split("/"))


def _naming_advice(vault: VaultState, unnamed: list[str]) -> Advice:
    """Returns advice to add the `unnamed` folders to the `records` setting.

    The suggested value also lists the collections already found, since the setting turns off automatic detection.
    """
    folders = [*(found.folder or "." for found in vault.records.collections), *unnamed]
    text = f"Records without numbers lie in {either(unnamed, 'and')}. To read them, put this into {SETTINGS_FILE}:"
    return Advice(text, (f"records: {json.dumps(folders, ensure_ascii=False)}",))


def _can_raise_a_gap(template: Template, profile: Profile) -> bool:
    """Returns whether the profile would report the template's best incomplete chain: one slot or one link short."""
    slots, links, required = len(template.slots), len(template.links), profile.required_links(template).value
    best = [(slots - 1, links - len(template.links_at(empty))) for empty in range(slots) if slots > 1]
    best += [(slots, links - 1)] if required and links else []
    return any(
        not profile.withholds(filled, score(filled, held, links, links_required=required)) for filled, held in best
    )


def _note_in_a_chain(graph: Graph) -> str | None:
    """Returns the first note with an edge that satisfies a link of some template, or None."""
    links = [(template.slots, link) for template in graph.vault.dictionary.templates for link in template.links]
    for path in filterfalse(graph.vault.record, graph.vault.notes.included_paths):
        for statement in graph.written_in(path):
            ends = graph.node(statement.source), graph.node(statement.target)
            for source, target in (ends, ends[::-1]) if statement.scope != "candidate" else ():
                edge_type = graph.type_seen_from(statement, source.id)
                for slots, link in links:
                    is_allowed = link.edge_types is None or edge_type in link.edge_types
                    if is_allowed and slots[link.source].takes(source.types) and slots[link.target].takes(target.types):
                        return path
    return None


def _inspect_command(path: str) -> str:
    return f"mindnet inspect-chains {shlex.quote(path)}"


def _upgrade_advice(vault: VaultState, files: FoundFiles) -> Iterator[Advice]:
    own = files.chosen["templates"]
    if copies := outdated_copies(own.text, files.builtin["templates"].text):
        what = counted(len(copies), "older copy of a built-in template", "older copies of built-in templates")
        situation = f"{own.name} holds {what}. Today's ask a note about one chain at most."
        if own.origin == "cli" or not vault.source.is_file(own.name):
            yield Advice(
                f"{situation} To get that, copy about, only_with and excused_by from what mindnet init writes."
            )
        else:
            yield Advice(f"{situation} This adds the keys for that, and keeps your edits:", ("mindnet init --upgrade",))


def _advice(graph: Graph, statistics: VaultStatistics) -> Iterator[Advice]:
    vault = graph.vault
    if not vault.notes.included_paths:
        yield Advice("There are no notes here. Run mindnet in your vault, or name it with --vault.")
        return
    if vault.records.by_path:
        yield _record_advice(vault)
    if unnamed := folders_to_name(vault):
        yield _naming_advice(vault, unnamed)
    yield from _misspelt_types(vault, statistics)
    if fitting := groups_to_type(vault, statistics, unnamed):
        rules = (row for group in fitting for row in group.setting())
        yield Advice(
            f"Some untyped notes look like ones that templates take. To type them, put this into {SETTINGS_FILE}:",
            ("nodeTypes:", *rules),
        )
    if example := _note_in_a_chain(graph):
        commands = _inspect_command(example), "mindnet gaps", "mindnet review"
        yield Advice("Look at one chain, see what to write next, then answer what is open:", commands)
        return
    if vault.records.by_path or unnamed or vault.logs.all:
        return
    if vault.discourse:
        yield Advice("No relation fits a template yet. In the Discourse Graphs plugin, let evidence support a claim.")
        return
    yield Advice(
        "No two notes are joined in a way that a template asks for: mindnet sees no chain of causes or reasons here."
        " To start one, give two notes a type (experience, insight, decision) and join them:",
        ("> [!edge] caused_by: [[Another note]]",),
    )
    if suggestion := statistics.suggestion:
        yield from _template_advice(suggestion, vault)


def groups_to_type(vault: VaultState, statistics: VaultStatistics, unnamed: list[str]) -> list[NoteGroup]:
    """Returns the groups of untyped notes to suggest a type for: the largest for each type that a template uses.

    `unnamed` are folders that seem to hold records, but that the settings do not list.
    """
    general = (template for template in vault.dictionary.templates if not template.for_records)
    taken = {name for template in general for slot in template.slots for name in slot.node_types}
    # An untyped note among records is their index or template, so do not suggest the type decision for it.
    taken -= {"decision"} if vault.records.by_path or unnamed or vault.logs.all else set()
    fitting = {
        group.node_type: group for group, _ in reversed(statistics.groups.most_common()) if group.node_type in taken
    }
    return [fitting[name] for name in sorted(fitting)]


def _misspelt_types(vault: VaultState, statistics: VaultStatistics) -> Iterator[Advice]:
    taken = vault.setup.slot_types
    near = TypoIndex(taken)
    for name in sorted(statistics.note_types.keys() - taken):
        for meant in near.near(name)[:1]:
            yield Advice(f"No template takes the type {quoted(name)}. Did you mean {quoted(meant)}?")


def _template_advice(suggestion: SuggestedTemplate, vault: VaultState) -> Iterator[Advice]:
    source, target = (quoted(group.node_type) for group in (suggestion.source, suggestion.target))
    links = f"{counted(suggestion.edges, 'link')} named {quoted(suggestion.edge_type)}"
    yield Advice(f"Or check what the vault already holds: {links}, from {source} notes to {target} notes.")
    templates = vault.dictionary.sources["templates"]
    file = templates.name
    if templates.origin == "builtin":
        file = f"{vault_folder(vault.source)}/{FILE_NAMES['templates']}"
        yield Advice("Copy the dictionary into the vault:", ("mindnet init",))
    if rules := suggestion.settings():
        yield Advice(f"Put this into {SETTINGS_FILE} (under nodeTypes, if that is there):", tuple(rules))
    yield Advice(f"Add this to the templates in {file}:", tuple(suggestion.template()))
    yield Advice("Then look:", (_inspect_command(suggestion.example), "mindnet gaps"))
