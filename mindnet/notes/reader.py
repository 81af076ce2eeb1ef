"""Parses a note's bytes into a `Note`. It never raises: what cannot be read is recorded as a `Fault`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from mindnet.model.limits import MAX_NESTING
from mindnet.model.names import as_name, fold, nfc, undecorated
from mindnet.model.note import Fault, Field, Ignore, Link, Note, Section, texts_of
from mindnet.notes.blocks import CODE_KINDS, BlockKind, TextBlock, TooDeep, find_blocks
from mindnet.notes.body import BLOCK_ID, Body
from mindnet.notes.frontmatter import Frontmatter, frontmatter_length
from mindnet.notes.github_link_syntax import Definitions, may_differ_on_github
from mindnet.notes.html_anchors import anchors_in
from mindnet.notes.inline_scanner import scan_inline
from mindnet.text.decoding import Unreadable, decode

_IGNORE_PROPERTY = "mindnet_ignore"
# A "Superseded" banner counts only within this many non-empty lines from the start of a note or section.
_BANNER_LINES = 5
_BULLET = re.compile(r"\s*+(?:[-+*]\s|\d++[.)]\s|\|)")
_LIST_ITEM = re.compile(r"[^\s,#]+")


def read_note(data: bytes) -> Note:
    try:
        text, bad_line = decode(data)
    except Unreadable as problem:
        return unreadable_note(str(problem))
    note = parse_note(text)
    if bad_line:
        message = "This line holds bytes that are not UTF-8. The rest was read; save the note as UTF-8."
        return note._replace(faults=(Fault("unreadable_note", bad_line, 0, message), *note.faults))
    return note


def unreadable_note(reason: str, line: int = 1) -> Note:
    """Returns an empty note whose only fault says why the file was not read."""
    fault = Fault("unreadable_note", line, 0, f"The note was not read: {reason}.")
    return Note({}, (), (Section(1, 1, 0, "", 0, None, False),), {}, (), (fault,), ())


def body_blocks(text: str, without: tuple[BlockKind, ...] = (*CODE_KINDS, "html")) -> list[TextBlock]:
    """Returns the blocks below the frontmatter, by default only those that can hold links."""
    lines = text.split("\n")
    skipped = frontmatter_length(lines)
    lines[:skipped] = [""] * skipped
    try:
        return [block for block in find_blocks(lines) if block.kind not in without]
    except TooDeep:
        return []


def parse_note(text: str) -> Note:
    lines = text.split("\n")
    skipped = frontmatter_length(lines)
    front_lines = lines[1 : skipped - 1] if skipped else []
    front = Frontmatter(front_lines, scan_inline)
    lines[:skipped] = [""] * skipped
    try:
        # One more paragraph is parsed, to see whether a block that is never closed swallows it.
        *blocks, last = find_blocks([*lines, "", "text"])
    except TooDeep as problem:
        return unreadable_note(f"it is nested deeper than the limit of {MAX_NESTING} levels", problem.line)
    ends_in_open_block = last.start < len(lines)
    if ends_in_open_block:
        blocks.append(last._replace(end=len(lines)))
    blocks = [block for block in blocks if block.kind not in CODE_KINDS]
    body = Body(blocks, lines, scan_inline)
    starts = [heading.line for heading in body.headings]

    def property_words(*keys: str) -> list[str]:
        return [
            word for key in keys for text in texts_of(front.properties.get(key)) for word in _LIST_ITEM.findall(text)
        ]

    ignores = [Ignore(as_name(code), front.key_lines[_IGNORE_PROPERTY], 0) for code in property_words(_IGNORE_PROPERTY)]
    ignores += [Ignore(as_name(code), line, bisect_right(starts, line)) for line, code in body.ignores]
    sections, definitions = _sections(body, starts, lines), Definitions(text, blocks, lines)
    links = github_links = _links(front, body, starts)
    if definitions.destinations or may_differ_on_github(text):
        other_body = Body(blocks, definitions.other_lines(), definitions.scan)
        github_links = _links(Frontmatter(front_lines, definitions.scan), other_body, starts)
    fields = (*front.statuses, *_body_fields(body, starts, lines))
    return Note(
        properties=front.properties,
        tags=tuple(dict.fromkeys(map(fold, [*property_words("tags", "tag"), *body.tags]))),
        sections=sections,
        blocks={name: bisect_right(starts, line) for line, name in reversed(body.block_ids)},
        links=links,
        faults=(*front.faults, *body.callouts.faults),
        ignores=tuple(ignores),
        fields=fields,
        banner_limit=_banner_limit(lines, 0) if any(field.form == "banner" for field in fields) else 0,
        anchors=anchors_in(text, blocks, lines, sections, definitions),
        field_types=tuple(dict.fromkeys(body.field_types)),
        github_links=None if github_links == links else github_links,
        ends_in_open_block=ends_in_open_block,
    )


def _links(front: Frontmatter, body: Body, starts: list[int]) -> tuple[Link, ...]:
    found = (
        Link(line, column, length, bisect_right(starts, line), *target) for line, column, length, target in body.links
    )
    if successors := {place for field in body.fields for place in field.successors}:
        found = (_without_status_label(link) if (link.line, link.column) in successors else link for link in found)
    return (*front.links, *found)


def _without_status_label(link: Link) -> Link:
    """Removes "status" from a link's candidate edge types, since `status:: superseded by [[B]]` names no type."""
    labels = tuple(label for label in link.type_labels if as_name(undecorated(label[1])) != "status")
    return link._replace(type_labels=labels)


def _body_fields(body: Body, starts: list[int], lines: list[str]) -> Iterator[Field]:
    """Yields the body's fields with their section numbers.

    It drops a "Superseded" banner that is too far from its section's start, or is only the heading of a list.
    """
    limits: dict[int, int] = {}
    for field in body.fields:
        section = bisect_right(starts, field.line)
        if field.form == "banner":
            start = starts[section - 1] if section else 0
            if section not in limits:
                limits[section] = _banner_limit(lines, start)
            if field.line > limits[section] or (field.line == start and _heads_a_list(body, section, lines)):
                continue
        yield field._replace(section=section)


def _lines_with_text(lines: list[str], after: int) -> Iterator[int]:
    return (index + 1 for index in range(after, len(lines)) if lines[index].strip())


def _banner_limit(lines: list[str], after: int) -> int:
    """Returns the last line on which a "Superseded" banner may be, in a section that starts below line `after`."""
    return max(islice(_lines_with_text(lines, after), _BANNER_LINES), default=after)


def _heads_a_list(body: Body, section: int, lines: list[str]) -> bool:
    """Returns whether the heading is the bare word "Superseded" over a list, table or sub-headings, as in an index."""
    heading = body.headings[section - 1]
    following = next((lines[number - 1] for number in _lines_with_text(lines, heading.last_line)), "")
    is_group = _BULLET.match(following) or following.startswith("#" * (heading.level + 1))
    return bool(is_group) and len(re.findall(r"[^\W\d_]++|\d{4}", heading.text)) == 1


def _sections(body: Body, starts: list[int], lines: list[str]) -> tuple[Section, ...]:
    declared: dict[int, tuple[str, ...]] = {}
    for line, types in body.section_types:
        number = bisect_right(starts, line)
        declared[number] = declared.get(number) or types
    own_ends = [*(start - 1 for start in starts), len(lines)]

    def has_text(after: int, number: int) -> bool:
        return any(map(str.strip, lines[after : own_ends[number]]))

    sections = [Section(1, len(lines), 0, "", 0, declared.get(0), has_text(0, 0))]
    unclosed = [0]
    for number, (line, last_line, level, text) in enumerate(body.headings, 1):
        while sections[unclosed[-1]].level >= level:
            closed = unclosed.pop()
            sections[closed] = sections[closed]._replace(last_line=line - 1)
        block = BLOCK_ID.search(text)
        heading, block_id = (text[: block.start()].rstrip(), block[1]) if block else (text, "")
        own_types, own_text = declared.get(number), has_text(last_line, number)
        sections.append(Section(line, len(lines), level, nfc(heading), unclosed[-1], own_types, own_text, block_id))
        unclosed.append(number)
    return tuple(sections)
