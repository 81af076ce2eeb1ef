"""Builds the edit that sets one frontmatter property of a note."""

from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.unquoted_links import find_unquoted, with_stand_ins
from mindnet.text.edits import Edit
from mindnet.text.yaml_edit import set_key, yaml_text


def property_edit(text: str, key: str, value: str) -> Edit:
    """Returns the edit that sets the property, adding frontmatter if needed. Raises `YamlError` for invalid YAML."""
    lines = text.split("\n")
    length = frontmatter_length(lines)
    if not length:
        return Edit.insert(f"---\n{key}: {yaml_text(value)}\n---\n", at=(1, 0))
    inside = [*lines[1 : length - 1], ""]
    edit = set_key(with_stand_ins(inside, find_unquoted(inside)), key, value)
    return edit._replace(line=edit.line + 1)
