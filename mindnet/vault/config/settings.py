"""Reads `.mindnet.yaml`, with the settings of the Obsidian plugin as a fallback."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from mindnet.model.finding import OFF, SEVERITIES
from mindnet.model.names import as_name, did_you_mean, fold, value_name
from mindnet.model.settings import FIELDS, LIST_KEYS, PLUGIN_KEYS, SETTINGS_FILE, Settings, TypeRule
from mindnet.model.wording import quoted
from mindnet.text.yaml_config_values import ConfigProblems, YamlReader
from mindnet.text.yaml_tree import YamlValue


def read_settings(texts: dict[str, str], codes: Collection[str]) -> Settings:
    """Merges the settings files in `texts`, which maps names to text. The first file that sets a key wins.

    `codes` are the valid finding codes, against which `severities` and `roles` are checked.
    """
    problems = ConfigProblems()
    values: dict[str, Any] = {"severities": {}, "roles": {}}
    origins: dict[str, str] = {}
    for file, text in texts.items():
        reader = YamlReader(file, problems)
        found = _read_yaml(text, reader, codes) if file == SETTINGS_FILE else _read_plugin_json(text, file, problems)
        for key, value in found.items():
            if value is not None and key not in origins:
                values[FIELDS[key]], origins[key] = value, file
    problems.raise_errors()
    return Settings(origins=origins, notices=tuple(problems.notices), **values)


def _read_yaml(text: str, reader: YamlReader, codes: Collection[str]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in reader.fields(reader.parse(text), "the file", FIELDS).items():
        if key == "nodeTypes":
            found[key] = tuple(_type_rule(name, rule, reader) for name, (_, rule) in reader.entries(value, key).items())
        elif key == "severities":
            found[key] = _severities(value, reader, codes)
        elif key == "roles":
            found[key] = {code: role for code, _, role in _by_code(value, key, reader, codes) if role}
        elif key == "exclude":
            found[key] = _globs(value, text.split("\n"), reader)
        elif key == "records":
            found[key] = reader.texts(value, key)
        elif key == "linkStyle":
            found[key] = _link_style(value, reader)
        else:
            found[key] = reader.names(value, key) if key in LIST_KEYS else reader.text(value, key)
    reported = "\n".join(reader.problems.notices)
    reader.problems.notices += [ignored for ignored in reader.problems.ignored_keys if ignored not in reported]
    return found


def _globs(value: YamlValue, lines: list[str], reader: YamlReader) -> tuple[str, ...]:
    globs = []
    for item in value.data if isinstance(value.data, list) else [value]:
        # To YAML, an unquoted `!keep.md` is a tag on nothing.
        line = "".join(lines[item.line - 1 : item.line]) if item.line == item.end_line else ""
        written = line[item.column : item.end_column]
        is_tag = written.startswith("!") and not written.startswith("!!")
        glob = written if is_tag else reader.text(item, "each item of exclude")
        if glob and {".", ".."}.isdisjoint(_parts(glob.removeprefix("!"))):
            globs.append(glob)
        elif glob:
            reader.notice(item, f"{quoted(glob)} in exclude is ignored: it names no folder or note inside the vault.")
    return tuple(globs)


def _folders(value: YamlValue | None, reader: YamlReader) -> tuple[str, ...]:
    """Returns each folder as a path prefix with a final slash, or "" for the root."""
    prefixes = []
    for item in reader.items(value):
        if path := reader.text(item, "each item of folders"):
            parts = _parts(fold(path))
            if ".." in parts or "*" in path:
                reader.notice(item, f"{quoted(path)} in folders is no plain path in the vault. Globs do not work here.")
            prefixes.append("".join(f"{part}/" for part in parts if part != "."))
    return tuple(prefixes)


def _parts(path: str) -> list[str]:
    return posixpath.normpath(path.replace("\\", "/").strip("/")).split("/")


def _read_plugin_json(text: str, file: str, problems: ConfigProblems) -> dict[str, object]:
    try:
        data = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as problem:
        cause = getattr(problem, "msg", "it is too deep or too large")
        problems.errors.append((file, getattr(problem, "lineno", 1), f"broken JSON: {cause}. Mend or remove the file."))
        return {}
    found: dict[str, object] = {}
    for key in PLUGIN_KEYS:
        value = data.get(key) if isinstance(data, dict) else None
        if isinstance(value, str):
            found[key] = value.strip() or None
        elif value is not None:
            line = text.count("\n", 0, max(text.find(key), 0)) + 1
            problems.errors.append((file, line, f"{key} must be text, not {quoted(json.dumps(value))}."))
    return found


def _heading_with_wildcards(text: str) -> str:
    """Normalizes a heading and keeps each single `*`. Two in a row mean bold."""
    return value_name(re.sub(r"(?<!\*)\*(?!\*)", "\0", text)).replace("\0", "*")


def _type_rule(name: str, value: YamlValue, reader: YamlReader) -> TypeRule:
    fields = {"types": value}
    if isinstance(value.data, dict):
        fields = reader.fields(value, name, ("types", "tags", "folders", "properties", "headings", "joinedBy"))

    def pairs(key: str, normalize: Callable[[str], str]) -> tuple[tuple[str, str], ...]:
        return tuple(
            (as_name(inner), normalize(text))
            for inner, entry in reader.entries(fields.get(key), key).items()
            # An unquoted `[[Books]]` is a list in a list.
            for item in reader.items(entry.value)
            for text in reader.texts(item, inner)
        )

    return TypeRule(
        node_type=as_name(name),
        types=reader.names(fields.get("types"), "types"),
        tags=tuple(fold(str(tag.data)).lstrip("#") for tag in reader.words(fields.get("tags"), "tags")),
        folders=_folders(fields.get("folders"), reader),
        properties=pairs("properties", value_name),
        headings=pairs("headings", _heading_with_wildcards),
        joined_by=as_name(reader.text(fields.get("joinedBy"), "joinedBy") or "") or None,
    )


def _severities(value: YamlValue, reader: YamlReader, codes: Collection[str]) -> dict[str, str]:
    severities = {}
    for code, place, text in _by_code(value, "severities", reader, codes):
        if (level := as_name(text)) in (*SEVERITIES, OFF):
            severities[code] = level
        else:
            reader.error(place, f"the severity of {code} must be error, warning, info or off, not {quoted(level)}.")
    return severities


def _by_code(
    value: YamlValue, name: str, reader: YamlReader, codes: Collection[str]
) -> Iterator[tuple[str, YamlValue, str]]:
    """Yields the code, key node and text of each item in a setting like `severities`, and reports unknown codes."""
    for key, entry in reader.entries(value, name).items():
        code, text = as_name(key), reader.text(entry.value, key) or ""
        if code in codes:
            yield code, entry.key, text
        else:
            # Only a notice, since a later version's settings may name codes that this one lacks.
            reader.notice(entry.key, f"no finding has the code {quoted(key)}.{did_you_mean(code, codes)}")


def _link_style(value: YamlValue, reader: YamlReader) -> str | None:
    style = reader.text(value, "linkStyle")
    if style and fold(style) not in ("obsidian", "github"):
        reader.error(value, f"linkStyle must be obsidian or github, not {quoted(style)}.")
    return fold(style) if style else None
