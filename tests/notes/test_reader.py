import codecs
import re
from itertools import product

import pytest
from effort import effort
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import FIXTURES

from mindnet.notes import blocks
from mindnet.notes.reader import body_blocks, parse_note, read_note
from mindnet.text.yaml_flat import parse_flat_yaml
from mindnet.text.yaml_tree import YamlValue, parse_yaml

PIECES = [
    *("\n", "\n", "\n", "\n\n", " ", "  ", "    ", "\t", "> ", ">", "- ", "1. ", "# ", "## ", "---", "===", "|", "|-|"),
    *("[[", "]]", "[", "]", "(", ")", "](", "`", "```", "$", "$$", "%%", "<!--", "-->", "<div>", "\\", "!", "*"),
    *("[[A]]", "[[B#h|x @y]]", "[[rel:r|C]]", "[t](D.md)", "[!edge] ", "[!section]", "k:: ", " ^id", "#tag", "word"),
    *("key: ", "up: ", '"', "'", "{", "}", ",", "&a ", "*a", "é", "😀", "\u2028", "\x0c", "\xa0", "\x85"),
]


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


bodies = joined(PIECES, 40)
notes = st.one_of(bodies, st.builds("---\nup: {}\n---\n{}".format, joined(PIECES, 8), bodies))


@settings(max_examples=effort(150, 600))
@given(notes)
@example('---\nup: >-\n  [[A]]\nk: ["[x]", "[[B]]"]\n---\n>\t- 😀 [[C]]')
def test_every_position_points_at_its_link(text):
    note, lines = parse_note(text), text.split("\n")
    for link in note.links:
        source = "\n".join(lines[link.line - 1 :])[link.column :]
        assert source.startswith("[")
        if not any(dialect == "property" for dialect, _ in link.type_labels):
            assert re.fullmatch(r"\[\[.*\]\]|\[(?s:.*)\]\(.*\)", source[: link.length])
        if re.fullmatch(r"\w+", link.path):
            assert link.path in source
        assert note.sections[link.section].line <= link.line <= note.sections[link.section].last_line
    assert all(1 <= fault.line <= len(lines) for fault in note.faults)


@settings(max_examples=effort(100, 300))
@given(st.sampled_from([b"", b"---\n", codecs.BOM_UTF16_LE, codecs.BOM_UTF8]), st.binary(), st.text())
def test_the_reader_never_raises(start, noise, text):
    for data in (start + noise, f"---\n{text}\n---\n{text}".encode()):
        assert read_note(data).sections[0].line == 1


block_lines = st.builds(
    str.__add__,
    joined(["", "> ", "- ", "  ", "    ", "1. "], 2),
    st.sampled_from(
        [
            "a",
            "a",
            "a | b",
            "",
            "# h",
            "===",
            "---",
            "***",
            "_ _ _",
            "+ x",
            "**b**",
            "`c`",
            "<b>d",
            "#e",
            "2. f",
            "- [[x]]",
            "* * *",
            "-",
            "- a | b",
            "#",
            "<!--",
            "```",
            "~~~",
            "$$",
            "!!! note",
            "<div>",
            "|-|-|",
            ":-|-",
        ]
    ),
)


margin_lines = st.sampled_from(
    [
        *("- a", "- [[b]] | c", "* d", "+ [^1]: e", "- 1. f", "- ___", "-  g", "- \xa0", "-|-", "---", "1. h"),
        *("", "", "", " ", "i", "[^1]: j", "  k", "    l", "\tm", "> n", "$$", "```", "<div>", "!!! note"),
        *("# o", "## p q  ", "# r #", "# #", "# s#", "# ", "# t\xa0", "#  \xa0u", "# v\t", "####### w"),
        *("![x](y)", "**z**", "*z", "12 z", "12) z", "- **z**", "-    z", "-     z", "* *z", "- 3 z", "** *"),
        *("<!--", "-->", "<!-- x --> y", "<!-->", " <!--"),
    ]
)


@settings(max_examples=effort(250, 1000))
@given((st.lists(block_lines, min_size=2, max_size=6) | st.lists(margin_lines, min_size=1, max_size=7)).map("\n".join))
def test_the_block_shortcut_changes_nothing(text):
    with_shortcut = body_blocks(text)
    parsers = [blocks._parser(tables=a, underlines=b) for a, b in product((False, True), repeat=2)]
    for parser in parsers:
        parser.disable("shortcut")
    try:
        without = body_blocks(text)
    finally:
        for parser in parsers:
            parser.enable("shortcut")

    def comparable(runs):
        return [run._replace(quotes=[line for _, line in run.quotes]) for run in runs]

    assert comparable(with_shortcut) == comparable(without)


YAML_PIECES = [
    "a",
    "b c",
    " ",
    ":",
    ": ",
    "#",
    " #",
    '"',
    "'",
    '"[[A]]"',
    "[",
    "]",
    ", ",
    "-",
    "null",
    "~",
    "é",
    "\\",
    "1.5",
]
yaml_lines = st.builds(
    str.__add__, st.sampled_from(["a: ", "b c:", "d: ", "e: [", "- ", "  - ", ""]), joined(YAML_PIECES, 4)
)


def with_places(value):
    if isinstance(value.data, dict):
        return {key: (entry.key.line, with_places(entry.value)) for key, entry in value.data.items()}
    if isinstance(value.data, list):
        return list(map(with_places, value.data))
    return value.data and value[:3]


@settings(max_examples=effort(300, 1500))
@given(st.lists(yaml_lines, min_size=1, max_size=3).map("\n".join))
@example('a: [x, "[[A]]", y z]\nb:\n  - "q"\n  -\nc: it is: not')
@example("a: [x, '[[A]]']\nb:\n- 12:30\n\n- x#y\nc:")
def test_flat_yaml_is_read_as_the_real_parser_reads_it(text):
    if flat := parse_flat_yaml(text):
        assert with_places(YamlValue(flat, 1, 0, 1, 0)) == with_places(parse_yaml(text))


def test_the_fixtures_take_the_flat_shortcut():
    text = (FIXTURES / "demo/Decisions/Service the oven quarterly.md").read_text(encoding="utf-8")
    assert parse_flat_yaml(text.split("---\n")[1])["based_on"].value.data == "[[Oven failure#Lessons]]"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_a_note_reads_the_same_however_it_is_saved(saved):
    text = (FIXTURES / "german/Einsichten/Ein warmer April täuscht.md").read_text(encoding="utf-8")
    assert read_note(saved(text)) == parse_note(text)


def test_bad_bytes_are_told_and_the_rest_is_read():
    note = read_note(b"fine\ncaf\xe9 [[A]]")
    assert [fault[:2] for fault in note.faults] == [("unreadable_note", 2)]
    assert [link[:2] for link in note.links] == [(2, 5)]


def test_only_line_ends_end_lines():
    assert parse_note("---\na: x\u2028y\nup: '[[A]]'\n---\none\u2028two\x0cthree [[B]]").links[1].line == 5


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "code", "limit"),
    [
        (">" * 101 + " [[A]]", "unreadable_note", "100 levels"),
        ("- " * 5000 + "[[A]]", "unreadable_note", "100 levels"),
        ("---\na: " + "[" * 500 + "\n---\n", "invalid_frontmatter", "100 levels"),
        (f"---\n{LAUGHS}---\n", "invalid_frontmatter", "200,000 values"),
        ("---\na: " + "x" * 1_000_001 + "\n---\n", "invalid_frontmatter", "1,000,000 characters"),
    ],
    ids=["quotes", "lists", "yaml-depth", "yaml-aliases", "yaml-size"],
)
def test_a_limit_is_named_when_it_is_passed(text, code, limit):
    (fault,) = parse_note(text).faults
    assert fault.code == code
    assert limit in fault.message


@pytest.mark.parametrize("prefix", [">", "- "])
def test_nesting_up_to_the_limit_is_read(prefix):
    assert [link.path for link in parse_note(prefix * 100 + " [[A]]\n\n[[B]]").links] == ["A", "B"]


def test_thousands_of_quotes_between_lazy_lines_keep_their_links():
    assert len(parse_note("> # [[A]]\n[[B]]\n" * 2000).links) == 4000
