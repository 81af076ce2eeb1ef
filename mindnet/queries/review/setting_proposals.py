"""Builds the settings that `review` offers for giving untyped notes a type, and the edit that saves one.

They are the settings that `doctor` suggests.
"""

from typing import NamedTuple

from mindnet.edits.change import ChangeRefused
from mindnet.graph.graph import Graph
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.wording import counted, quoted
from mindnet.queries.doctor import groups_to_type
from mindnet.queries.vault_statistics import NoteGroup, VaultStatistics, group_of
from mindnet.records.file_names import is_index, is_template
from mindnet.records.model import DECISION
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import apply_edits
from mindnet.text.yaml_edit import add_entry, set_key, yaml_text
from mindnet.text.yaml_tree import YamlError
from mindnet.vault.records.find_collections import folders_to_name
from mindnet.vault.state import VaultState


class Setting(NamedTuple):
    """A proposed addition to the settings file that gives some notes a type, with the texts that describe it."""

    # An imperative phrase in lower case, like the title of a `Change`.
    title: str
    effect: str
    # What the closing summary says once it is written.
    outcome: str
    group: NoteGroup | None = None
    # The values to add to the settings `records` and `exclude`.
    records: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        """The setting as it would read in an empty settings file."""
        lists = {"records": self.records, "exclude": self.exclude}
        rows = [f"{key}: [{', '.join(map(yaml_text, values))}]" for key, values in lists.items() if values]
        return [*(["nodeTypes:", *self.group.setting()] if self.group else []), *rows]


class Proposal(NamedTuple):
    """Untyped notes that look alike, and the settings to choose from for them."""

    node_type: str
    observation: str
    notes: tuple[str, ...]
    settings: tuple[Setting, ...]


def setting_proposals(graph: Graph, paths: list[str]) -> list[Proposal]:
    """Returns a proposal for each folder of unnumbered records and each group that fits a type, among these notes."""
    vault = graph.vault
    untyped = [path for path in paths if graph.node(path).type == UNKNOWN_TYPE]
    found, unnamed = [], folders_to_name(vault)
    for folder in unnamed:
        group = NoteGroup("folders", folder or ".", DECISION)
        effect = "A record's own Context counts as its reason. Its sections, status and relations are checked."
        name = quoted(group.value)
        title, outcome = f"read {name} as decision records", f"{name} is read as decision records"
        as_records = Setting(title, effect, outcome, records=(group.value,))
        found.append(_proposal(group, [path for path in untyped if path.startswith(f"{folder}/")], as_records))
    for group in groups_to_type(vault, VaultStatistics(graph), unnamed):
        found.append(_proposal(group, [path for path in untyped if group_of(graph, path) == group]))
    return [proposal for proposal in found if proposal.notes]


def _proposal(group: NoteGroup, paths: list[str], *alternatives: Setting) -> Proposal:
    kind, value = group.node_type, quoted(group.value)
    # A folder's index and template are no decisions, and would each be asked for a reason.
    others = tuple(path for path in paths if is_index(path) or is_template(path)) if kind == DECISION else ()
    notes = tuple(path for path in paths if path not in others)
    where = {"folders": f"in {value}", "tags": f"with the tag {value}"}.get(group.by, f"with the {group.by} {value}")
    effect = "Each is then asked for its reason." if kind == DECISION else "Chains can then pass through them."
    effect += " Their index and template are left out." * bool(others)
    typed = Setting(
        f"give the notes {where} the type {kind}", effect, f"The notes {where} have the type {kind}", group, (), others
    )
    observation = f"{counted(len(notes), 'note')} {where} {'has' if len(notes) == 1 else 'have'} no type."
    return Proposal(kind, observation, notes, (typed, *alternatives))


def with_setting(vault: VaultState, setting: Setting) -> tuple[bytes | None, bytes]:
    """Returns the settings file's bytes before and after adding the setting. Raises ChangeRefused.

    The first value is None if the file does not exist.
    """
    # Naming one folder of records turns off the search for the others.
    known = vault.settings.records or [found.folder or "." for found in vault.records.collections]
    lists = {"records": (known, setting.records), "exclude": (vault.settings.exclude, setting.exclude)}
    try:
        old = vault.source.read(SETTINGS_FILE) if vault.source.is_file(SETTINGS_FILE) else None
        new = old or b""
        if setting.group:
            new = apply_edits(new, [add_entry(decode(new).text, "nodeTypes", setting.group.setting()[0].strip())])
        for key, (present, added) in lists.items():
            if added:
                new = apply_edits(new, [set_key(decode(new).text, key, list(dict.fromkeys([*present, *added])))])
    except (YamlError, Unreadable) as problem:
        raise ChangeRefused(f"in {SETTINGS_FILE}, {problem}. Add the lines yourself") from problem
    return old, new
