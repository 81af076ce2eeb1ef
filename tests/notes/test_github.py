import pytest
from effort import effort
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mindnet.notes import reader
from mindnet.notes.heading_slugs import slugs_of
from mindnet.notes.reader import parse_note

PIECES = [
    *("[", "]", "[[", "]]", "](", "[t](", "[t](", "(", ")", ")", ")", "<", ">", " ", "\n", "\n\n", "`", "> ", "## "),
    *("B.md", "B.md", "#", "?", ":", "//", "https:", "&amp;", "%2C", "%20", "%C2%A0", "\xa0", "\\", "%", "é", "%0A"),
    *("[[A]]", "[a]", "[]", "\n\n[a]: B.md\n", "\n\n[A]: C.md\n", "<a id=x>", "type:: ", "k:: "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=effort(300, 1500))
@given(texts)
@example("[t](a[1]?raw) [t]( <//host>)")
@example("[[t](B.md)]]")
def test_only_a_note_that_reads_alike_is_spared_the_second_reading(text):
    spared = parse_note(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "may_differ_on_github", lambda _: True)
        assert parse_note(text) == spared


@settings(max_examples=effort(150, 500))
@given(texts)
def test_every_position_points_at_its_link(text):
    lines = text.split("\n")
    for link in parse_note(text).on_github().links:
        source = "\n".join(lines[link.line - 1 :])[link.column :][: link.length]
        assert source[0] + source[-1] == ("[)" if link.form == "inline" else "[]")


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("Salt & lime, 50/50?", "salt--lime-5050"),
        ("Salt &amp; lime", "salt--lime"),
        ("🌱 Seeds", "-seeds"),
        ("⚙️ Tools", "\ufe0f-tools"),
        (":seedling: Seeds", "seedling-seeds"),
        ("The `__init__` of `<bed>`", "the-__init__-of-bed"),
        ("_Very_ **deep** ~~dry~~ top_soil", "very-deep-dry-top_soil"),
        (r"\_private\_", "_private_"),
        ("See [the plan](a_(b).md 'title')", "see-the-plan"),
        ("Beds ![badge](b.svg)", "beds-"),
        ('<a name="x"></a> Beds <sup>new</sup>', "-beds-new"),
        ("<https://example.org>", "httpsexampleorg"),
        ("Größe – 大小 m²", "größe--大小-m"),
        ("हिन्दी Ⅳ", "हिन्दी-ⅳ"),
        ("no\xa0break", "nobreak"),
    ],
)
def test_slug(heading, slug):
    assert list(slugs_of([heading])) == [slug]


def test_a_repeat_takes_the_next_free_number():
    assert list(slugs_of(["Bed", "Bed 1", "Bed", "Bed-1", "bed!"])) == ["bed", "bed-1", "bed-2", "bed-1-1", "bed-3"]


def test_a_name_alone_above_a_heading_belongs_to_that_heading():
    note = parse_note('## One\n\nText <a id="x"></a>\n\n<a name="y"></a>\n## Two\n')
    assert {anchor.text: anchor.section for anchor in note.anchors} == {"x": 1, "y": 2}
