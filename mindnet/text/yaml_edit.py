"""Sets or adds one key in YAML text. A round trip through a YAML library would re-indent and re-quote the rest."""

import json
import re
from contextlib import suppress

from mindnet.text.edits import Edit, apply_edits
from mindnet.text.yaml_config_values import key_form
from mindnet.text.yaml_tree import NULLS, YamlEntry, YamlError, YamlValue, parse_yaml

_COMMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^#]|(?<=\S)#)*+(#.*)""")


def yaml_text(value: str) -> str:
    """Returns a string as a YAML scalar, in quotes if it needs them."""
    is_plain = re.fullmatch(r"[^\W\d](?:[\w ./-]*\w)?", value) and value not in NULLS
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def set_key(text: str, key: str, value: str | list[str]) -> Edit:
    """Returns the edit that gives `key` this value and keeps all comments. Raises YamlError if none is safe."""
    root = parse_yaml(text)
    if root.data is not None and not isinstance(root.data, dict):
        raise YamlError(root.line, 'it is not made of "key: value" lines')
    entries = root.data or {}
    source = f"[{', '.join(map(yaml_text, value))}]" if isinstance(value, list) else yaml_text(value)
    spelled = next((name for name in entries if key_form(name) == key_form(key)), key)
    if spelled in entries:
        edit = _replacement(text.split("\n"), entries[spelled], source)
    elif text.split("\n")[root.line - 1].startswith("{", root.column):
        edit = Edit.insert(f"{key}: {source}" + (", " if entries else ""), at=(root.line, root.column + 1))
    else:
        line_break = "\n" if text and not text.endswith("\n") else ""
        edit = Edit.append(f"{line_break}{' ' * root.column}{key}: {source}\n", to=text)
    expected = {name: entry.value.plain() for name, entry in entries.items()} | {spelled: value}
    if parse_yaml(apply_edits(text.encode(), [edit]).decode()).plain() != expected:
        raise YamlError(edit.line, f"{key} cannot be set without changing other values")
    return edit


def add_entry(text: str, key: str, entry: str) -> Edit:
    """Returns the edit that adds a line such as `a: [b]` to the mapping under `key`. Raises YamlError if it cannot."""
    root, added = parse_yaml(text), parse_yaml(entry).plain()
    entries = root.data if isinstance(root.data, dict) else {}
    spelled = next((name for name in entries if key_form(name) == key_form(key)), key)
    if spelled in entries:
        name, value = entries[spelled]
        present, indent = value.plain() or {}, " " * (value.column if value.data else name.column + 2)
        edit = Edit.insert(f"\n{indent}{entry}", at=(name.line, len(text.split("\n")[name.line - 1])))
    else:
        present, indent, line_break = {}, " " * root.column, "\n" if text and not text.endswith("\n") else ""
        edit = Edit.append(f"{line_break}{indent}{key}:\n{indent}  {entry}\n", to=text)
    if isinstance(present, dict) and isinstance(added, dict) and present.keys().isdisjoint(added):
        expected = {name: found.value.plain() for name, found in entries.items()} | {spelled: present | added}
        with suppress(YamlError):
            if parse_yaml(apply_edits(text.encode(), [edit]).decode()).plain() == expected:
                return edit
    raise YamlError(edit.line, f"{key} cannot be added to without changing other values")


def _replacement(lines: list[str], entry: YamlEntry, source: str) -> Edit:
    key, value = entry
    column = lines[key.line - 1].find(":", key.end_column) + 1
    is_absent = value.data is None and (value.line, value.column) == (value.end_line, value.end_column)
    if is_absent:
        return Edit.insert(f" {source}", at=(key.line, column))
    last_line, last_column = _end(value, lines)
    old = [*lines[key.line - 1 : last_line - 1], lines[last_line - 1][:last_column]]
    old[0] = old[0][column:]
    comments = [f"\n{found[1]}" for line in old[:-1] if (found := _COMMENT.fullmatch(line))]
    return Edit.replace("\n".join(old), f" {source}{''.join(comments)}", at=(key.line, column))


def _end(value: YamlValue, lines: list[str]) -> tuple[int, int]:
    """Returns where a value ends. The parser's own end would include the comments before the next key."""
    if isinstance(value.data, list) and value.data and lines[value.line - 1][value.column :][:1] != "[":
        return _end(value.data[-1], lines)
    if value.end_column == 0 and value.end_line > 1:
        return value.end_line - 1, len(lines[value.end_line - 2])
    return value.end_line, value.end_column
