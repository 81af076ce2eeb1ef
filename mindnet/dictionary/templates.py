"""Parses and validates chain_templates.yaml: the chain templates and the matching profiles."""

from collections.abc import Callable
from typing import NamedTuple

from mindnet.dictionary.roles import edge_types
from mindnet.model.dictionary import WILDCARD, ProfileValues, Role, Slot, Template, TemplateLink, Vocabulary
from mindnet.model.limits import MAX_SLOTS
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted, some
from mindnet.text.yaml_config_values import YamlReader
from mindnet.text.yaml_tree import YamlValue

# In the file, `required_links` stands under `matching`.
_TEMPLATE_KEYS = tuple("matching" if field == "required_links" else field for field in Template._fields)
_LINK_KEYS = ("from", "to", "allowed_edge_roles", "allowed_edge_types", "description")
_SLOT_KEYS = ("id", "allowed_node_types", "question", "description", "excused", "excused_by")


class TemplatesFile(NamedTuple):
    # None where the file has no `templates` key.
    templates: tuple[Template, ...] | None
    profiles: dict[str, ProfileValues]
    required_links: bool | None
    used_roles: set[str]


class TemplatesReader:
    def __init__(self, reader: YamlReader, vocabulary: Vocabulary, roles_for: Callable[[str], dict[str, Role]]) -> None:
        """`roles_for` takes a template's name and returns the roles that it may use."""
        self._reader = reader
        self._vocabulary = vocabulary
        self._roles_for = roles_for
        self._roles: dict[str, Role] = {}
        self._used_roles: set[str] = set()

    def read(self, text: str) -> TemplatesFile:
        reader = self._reader
        top = reader.fields(reader.parse(text), "the file", ("version", "defaults", "templates", "profiles"))
        if "profiles" in top:
            reader.notice(top["profiles"], 'these profiles are ignored. They belong under "defaults".')
        defaults = reader.fields(top.get("defaults"), "defaults", ("matching", "profiles"))
        profiles = {
            as_name(name): self._profile(name, entry.value)
            for name, entry in reader.entries(defaults.get("profiles"), "profiles").items()
        }
        templates: dict[str, Template] = {}
        for value in reader.items(top.get("templates")):
            template = self._template(value)
            if template and templates.setdefault(as_name(template.name), template) is not template:
                reader.error(value, f"there is already a template named {quoted(template.name)}.")
        required_links = self._required_links(defaults.get("matching"))
        found = tuple(templates.values()) if "templates" in top else None
        return TemplatesFile(found, profiles, required_links, self._used_roles)

    def _profile(self, name: str, value: YamlValue) -> ProfileValues:
        fields = self._reader.fields(value, f"the profile {name}", ProfileValues._fields)
        required, slots, score = ProfileValues._fields
        return ProfileValues(
            self._reader.boolean(fields.get(required), required),
            self._reader.integer(fields.get(slots), slots),
            self._reader.integer(fields.get(score), score),
        )

    def _required_links(self, matching: YamlValue | None) -> bool | None:
        fields = self._reader.fields(matching, "matching", ("required_links",))
        return self._reader.boolean(fields.get("required_links"), "required_links")

    def _template(self, value: YamlValue) -> Template | None:
        reader = self._reader
        if not isinstance(value.data, dict):
            reader.wrong(value, "a template", "a mapping with a name and slots")
            return None
        fields = reader.fields(value, "a template", _TEMPLATE_KEYS)
        name = reader.text(fields.get("name"), "name")
        if not name:
            reader.error(value, 'this template has no "name".')
        self._roles = self._roles_for(as_name(name or ""))
        slots = self._slots(fields.get("slots"))
        if not 0 < len(slots) <= MAX_SLOTS:
            reader.error(value, f"{quoted(name or '')} has {len(slots)} slots; a template takes 1 to {MAX_SLOTS}.")
        links = tuple(link for item in reader.items(fields.get("links")) if (link := self._link(item, slots)))
        required_for = reader.names(fields.get("required_for"), "required_for")
        for node_type in required_for:
            if not any(slot.takes((node_type,)) for slot in slots):
                reader.error(fields["required_for"], f'required_for names "{node_type}", which no slot takes.')
        description = reader.text(fields.get("description"), "description")
        required_links = self._required_links(fields.get("matching"))
        about = self._about(fields.get("about"), slots)
        only_with = self._slot_numbers(fields.get("only_with"), "only_with", slots)
        if only_with and "about" not in fields:
            reader.error(fields["only_with"], 'only_with needs "about" in the same template.')
        for_records = bool(reader.boolean(fields.get("for_records"), "for_records"))
        if not name:
            return None
        return Template(name, slots, links, description, required_links, required_for, about, only_with, for_records)

    def _about(self, value: YamlValue | None, slots: tuple[Slot, ...]) -> tuple[int, ...]:
        """Returns the numbers of the slots that a template's `about` key names.

        Older files may hold a description under that key, which is ignored with a notice.
        """
        if value and isinstance(value.data, str):
            names = [as_name(slot.id) for slot in slots]
            if unknown := [name for name in self._reader.names(value, "about") if name not in names]:
                hint = did_you_mean(unknown[0], names)
                self._reader.notice(value, f"about is ignored: {quoted(value.data)} is no list of slots.{hint}")
                return ()
        return self._slot_numbers(value, "about", slots)

    def _slots(self, value: YamlValue | None) -> tuple[Slot, ...]:
        reader = self._reader
        slots: dict[str, Slot] = {}
        excuses: list[YamlValue | None] = []
        for item in reader.words(value, "slots") if value and isinstance(value.data, str) else reader.items(value):
            fields = {"id": item}
            if isinstance(item.data, dict):
                fields = reader.fields(item, "a slot", _SLOT_KEYS)
            slot_id = reader.text(fields.get("id"), "a slot's id")
            types = reader.names(fields.get("allowed_node_types"), "allowed_node_types")
            question = reader.text(fields.get("question"), "question")
            excused = bool(reader.boolean(fields.get("excused"), "excused"))
            if not slot_id:
                reader.error(item, 'this slot has no "id".')
            elif as_name(slot_id) in slots:
                reader.error(item, f"there is already a slot named {quoted(slot_id)}.")
            else:
                slots[as_name(slot_id)] = Slot(slot_id, () if WILDCARD in types else types, question, excused)
                excuses.append(fields.get("excused_by"))
        found = tuple(slots.values())
        return tuple(self._with_excuse(number, excuse, found) for number, excuse in enumerate(excuses))

    def _with_excuse(self, number: int, value: YamlValue | None, slots: tuple[Slot, ...]) -> Slot:
        excused_by = self._slot_numbers(value, "excused_by", slots)
        if value and number in excused_by:
            self._reader.error(value, f'{quoted(slots[number].id)} cannot excuse itself. Write "excused: true".')
        return slots[number]._replace(excused_by=excused_by)

    def _link(self, value: YamlValue, slots: tuple[Slot, ...]) -> TemplateLink | None:
        reader = self._reader
        if not isinstance(value.data, dict):
            reader.wrong(value, "a link", 'a mapping with "from" and "to"')
            return None
        fields = reader.fields(value, "a link", _LINK_KEYS)
        source, target = (self._link_end(value, key, fields.get(key), slots) for key in ("from", "to"))
        roles = reader.words(fields.get("allowed_edge_roles"), "allowed_edge_roles")
        types = [name for role in roles for name in self._types_of(role)]
        types += edge_types(reader, fields.get("allowed_edge_types"), "allowed_edge_types", self._vocabulary)
        if source is None or target is None:
            return None
        if source == target:
            reader.error(value, f"this link joins {quoted(slots[source].id)} to itself, which no edge can satisfy.")
        return TemplateLink(source, target, tuple(dict.fromkeys(types)) if roles or types else None)

    def _link_end(self, link: YamlValue, key: str, value: YamlValue | None, slots: tuple[Slot, ...]) -> int | None:
        name = self._reader.text(value, key)
        if value is None or name is None:
            self._reader.error(link, f'this link has no "{key}".')
            return None
        return self._slot_number(value, name, slots)

    def _slot_numbers(self, value: YamlValue | None, key: str, slots: tuple[Slot, ...]) -> tuple[int, ...]:
        numbers = (self._slot_number(word, str(word.data), slots) for word in self._reader.words(value, key))
        return tuple(dict.fromkeys(number for number in numbers if number is not None))

    def _slot_number(self, value: YamlValue, name: str, slots: tuple[Slot, ...]) -> int | None:
        number = next((index for index, slot in enumerate(slots) if as_name(slot.id) == as_name(name)), None)
        if number is None:
            self._reader.error(value, f"unknown slot {quoted(name)}. The slots are: {some([s.id for s in slots], 10)}.")
        return number

    def _types_of(self, role: YamlValue) -> tuple[str, ...]:
        name = as_name(str(role.data))
        if not self._roles:
            return ()  # The roles file is broken, which has been reported already.
        if name not in self._roles:
            known = f"The roles are: {some(list(self._roles), 20)}.{did_you_mean(name, self._roles)}"
            self._reader.error(role, f"unknown role {quoted(str(role.data))}. {known}")
            return ()
        self._used_roles.add(name)
        return self._roles[name].edge_types
