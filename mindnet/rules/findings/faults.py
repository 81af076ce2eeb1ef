"""What the parser could not read, or Obsidian will not."""

from collections.abc import Iterator

from mindnet.model.finding import Finding
from mindnet.rules.rule import Rule
from mindnet.rules.subject import Subject


def _find(subject: Subject) -> Iterator[Finding]:
    for fault in subject.faults:
        yield Finding(fault.code, subject.path, fault.line, fault.column, fault.message, (subject.path,))


RULES = (
    Rule(
        code="invalid_frontmatter",
        severity="warning",
        scope="note",
        find=_find,
        summary="A note's properties cannot be read.",
        details=(
            "The YAML is broken, repeats a key, or is past a limit. As in Obsidian, all of the note's properties are "
            "dropped, its type among them. The body is still read."
        ),
        failing={"Flood.md": "---\ntitle: Flood: day one\n---"},
        passing={"Flood.md": '---\ntitle: "Flood: day one"\n---'},
    ),
    Rule(
        code="unquoted_link",
        severity="warning",
        scope="note",
        find=_find,
        summary="A link in a property has no quotes, or curly ones.",
        details=(
            "mindnet reads it as it was meant, but Obsidian sees a nested list or plain text, and will not update it "
            "when the target is renamed. `mindnet fix` writes straight quotes."
        ),
        failing={"Flood.md": "---\ncaused_by: [[Storm]]\n---"},
        passing={"Flood.md": '---\ncaused_by: "[[Storm]]"\n---'},
    ),
    Rule(
        code="malformed_callout",
        severity="warning",
        scope="note",
        find=_find,
        summary="Obsidian will not show an edge or section callout as one.",
        details=(
            "A head must start its quote and have a space after it. mindnet reads both slips as they were meant, and "
            "`mindnet fix` mends them. An `[!edge]` that names no type is reported too."
        ),
        failing={"Flood.md": "> [!edge] caused_by: [[Storm]]\n> [!edge] leads_to: [[Damp]]"},
        passing={"Flood.md": "> [!edge] caused_by: [[Storm]]\n\n> [!edge] leads_to: [[Damp]]"},
    ),
    Rule(
        code="unreadable_note",
        severity="warning",
        scope="note",
        find=_find,
        summary="A note could not be read, or not all of it.",
        details=(
            "It is binary, past a limit, gone, not permitted, or holds bytes that are not UTF-8. In the last case the"
            " rest of it is read. Links to it still resolve."
        ),
        failing={"Flood.md": "Rain\u0000"},
        passing={"Flood.md": "Rain"},
    ),
)
