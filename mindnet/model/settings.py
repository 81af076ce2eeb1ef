"""The vault's settings. docs/settings.md explains each one."""

from typing import NamedTuple

SETTINGS_FILE = ".mindnet.yaml"


class TypeRule(NamedTuple):
    """An entry of `nodeTypes`: the types, tags, folders, properties and headings that give a node this type."""

    node_type: str
    types: tuple[str, ...]
    tags: tuple[str, ...]
    folders: tuple[str, ...]
    # Pairs of a property and a value, and of a note's type and a heading.
    properties: tuple[tuple[str, str], ...]
    headings: tuple[tuple[str, str], ...]
    # The type of the edge from such a section to its note.
    joined_by: str | None = None


class Settings(NamedTuple):
    origins: dict[str, str]
    severities: dict[str, str]
    # Maps a finding's code to the role that `watch` addresses it to, overriding the rule's default.
    roles: dict[str, str]
    notices: tuple[str, ...] = ()
    profile: str | None = None
    templates_path: str | None = None
    roles_path: str | None = None
    vocabulary_path: str | None = None
    schema_path: str | None = None
    exclude: tuple[str, ...] = ()
    node_types: tuple[TypeRule, ...] = ()
    inactive_statuses: tuple[str, ...] = (
        "superseded",
        "rejected",
        "deprecated",
        "withdrawn",
        "retracted",
        "refuted",
        "obsolete",
        "stagnant",
        "disproved",
        "disproven",
        "debunked",
        "falsified",
    )
    final_statuses: tuple[str, ...] = (
        "done",
        "failed",
        "completed",
        "complete",
        "finished",
        "closed",
        "resolved",
        "archived",
        "erledigt",
        "abgeschlossen",
    )
    note_template_path: str | None = None
    # "obsidian" or "github". If None, it depends on whether the root has an Obsidian folder.
    link_style: str | None = None
    # The folders of decision records. If None, they are detected automatically.
    records: tuple[str, ...] | None = None
    transit_types: tuple[str, ...] = ()

    def inactive_status(self, preferred: str) -> str | None:
        """Returns a status that marks a node as fallen: `preferred` if it is one, else the first listed, or None."""
        return preferred if preferred in self.inactive_statuses else next(iter(self.inactive_statuses), None)


# Maps each key of the settings file to its field in `Settings`.
FIELDS = {
    "templateMatchingProfile": "profile",
    "chainTemplatesPath": "templates_path",
    "chainRolesPath": "roles_path",
    "edgeVocabularyPath": "vocabulary_path",
    "graphSchemaPath": "schema_path",
    "exclude": "exclude",
    "nodeTypes": "node_types",
    "inactiveStatuses": "inactive_statuses",
    "severities": "severities",
    "finalStatuses": "final_statuses",
    "roles": "roles",
    "noteTemplatePath": "note_template_path",
    "linkStyle": "link_style",
    "records": "records",
    "transitTypes": "transit_types",
}
PLUGIN_KEYS = tuple(FIELDS)[:5]
LIST_KEYS = ("exclude", "records", "inactiveStatuses", "finalStatuses", "transitTypes")
MAPPING_KEYS = ("nodeTypes", "severities", "roles")
