"""A repository's folder of decision records, with no setting and no Obsidian."""

import pytest
from lsprotocol import types
from records import record, sound_records
from support import PROJECT

POTS, HOSE, SHED = sound_records("adr/")
NEW = "adr/0004-tap.md"


@pytest.fixture(autouse=True)
def records(vault):
    return vault.write(sound_records("adr/") | {HOSE: record("hose", "Superseded by [ADR-3](0003-shed.md)")})


def test_rejecting_a_record_in_one_buffer_marks_the_one_that_requires_it(editor):
    assert editor.write(NEW, record("tap", "Accepted\n\nRequires ADR-1")) == []
    editor.send(POTS, record("pots", "Rejected"))
    editor.until(lambda: editor.codes(NEW), ["fallen_premise"])
    assert editor.related(NEW, "fallen_premise") == [(POTS, "Rejected", '"0001-pots" is rejected')]


@pytest.mark.parametrize(
    ("status", "code", "covered"),
    [
        ("Requires ADR-2, amends ADR-1", "fallen_premise", "ADR-2"),
        ("Requires ADRs 1 and 2.", "fallen_premise", "2"),
        (
            "Requires [it](https://example.org/0002-hose.html).",
            "fallen_premise",
            "[it](https://example.org/0002-hose.html)",
        ),
        ("Amends ADR-77, ADR-1", "missing_record", "ADR-77"),
        ("As in [the hose](0002-hose.md).", "cites_fallen", "[the hose](0002-hose.md)"),
    ],
)
def test_a_finding_covers_the_number_or_the_link(editor, status, code, covered):
    (found,) = editor.write(NEW, record("tap", f"Accepted\n\n{status}"))
    assert (found.code, editor.covered(NEW, found.range)) == (code, covered)


def test_a_stale_status_and_a_citation_point_at_where_the_record_fell(editor):
    editor.write(NEW, record("tap", "Accepted. Supersedes ADR-1"))
    editor.write(POTS)
    editor.write(SHED, record("shed", context="See [pots](0001-pots.md)."))
    pointers = [(NEW, "ADR-1", '"0001-pots" is superseded by "0004-tap"'), (NEW, "# tap", 'The successor "0004-tap"')]
    assert editor.related(POTS, "stale_status") == editor.related(SHED, "cites_fallen") == pointers


def test_a_number_is_a_link_with_status_and_successor(editor):
    editor.write(NEW, record("tap", "Accepted\n\nRequires ADR-2"))
    head, why, _ = editor.hover(NEW, "AD‸R-2").split("\n\n")
    assert head == "**0002-hose** · decision · superseded · adr/0002-hose.md"
    assert 'superseded by "0003-shed"' in why
    assert editor.places([editor.ask(types.TEXT_DOCUMENT_DEFINITION, NEW, "AD‸R-2")]) == [(HOSE, "# hose")]
    found = editor.ask(types.TEXT_DOCUMENT_REFERENCES, HOSE, "# h‸ose", context=types.ReferenceContext(False))
    assert editor.places(found) == [(NEW, "ADR-2")]


@pytest.mark.parametrize("marked", ["Req‸uires ADR-1", "**Depends‸ on:** [x](0001-pots.md)", "Req‸uires:\n- ADR-1"])
def test_a_label_is_an_edge_type(editor, marked):
    editor.write(NEW, record("tap", f"Accepted\n\n{marked.replace('‸', '')}"))
    assert editor.hover(NEW, marked).startswith("**depends_on** · ")


def test_a_record_has_one_lens(editor):
    editor.write(NEW, record("tap", "Accepted\n\nRequires ADR-1"))
    assert editor.lenses(POTS) == [("# pots", "whole · 1 note rests on this")]
    assert editor.lenses(HOSE) == [("# hose", 'superseded by "0003-shed"')]


def test_a_lens_names_a_part_that_is_demanded(editor, records):
    templates = (PROJECT / "dictionary/chain_templates.yaml").read_text(encoding="utf-8")
    demanding = templates.replace("for_records: true", "for_records: true\n    required_for: [decision]")
    records.write({"dictionary/chain_templates.yaml": demanding, NEW: record("tap", context=None)})
    assert editor.lenses(NEW) == [("# tap", "lacks its context")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ADR-2", "ADR-3"),
        ("ADR 002", "ADR 003"),
        ("0002", "0003"),
        ("[it](0002-hose.md)", "[it](0003-shed.md)"),
        ("[hose](0002-hose.md)", "[shed](0003-shed.md)"),
        ("[2. Hose](0002-hose.md)", "[3. shed](0003-shed.md)"),
        ("[ADR-002, on water](0002-hose.md)", "[ADR-003, on water](0003-shed.md)"),
        ("[0002-hose](0002-hose.md)", "[0003-shed](0003-shed.md)"),
    ],
)
def test_an_edge_moves_to_the_successor_in_the_way_it_was_written(editor, old, new):
    editor.write(NEW, record("tap", f"Accepted\n\nRequires {old}"))
    action = editor.actions(NEW, "Requires ‸")['Move the edge to the successor "0003-shed"']
    assert (editor.apply(action), editor.codes(NEW)) == (record("tap", f"Accepted\n\nRequires {new}"), [])


def test_no_edge_moves_to_a_number_that_two_records_share(editor, records):
    records.write({"adr/0003-twin.md": record("twin")})
    editor.write(NEW, record("tap", "Accepted\n\nRequires ADR-2"))
    titles = list(editor.actions(NEW, "Requires ‸"))
    assert 'Ignore fallen_premise in "Status"' in titles
    assert not any(title.startswith("Move") for title in titles)


@pytest.mark.parametrize("settings", [{}, {".obsidian/app.json": "{}"}])
def test_an_ignore_is_hidden_from_github_and_from_the_records_reader(editor, records, settings):
    records.write(settings)
    editor.write(NEW, record("tap", "On hold\n\nRequires ADR-2"))
    text = editor.apply(editor.actions(NEW, "Requires ‸")['Ignore fallen_premise in "Status"'])
    assert "## Status\n\n<!-- mindnet: ignore fallen_premise -->\n\nOn hold\n" in text
    assert editor.codes(NEW) == []
    assert editor.hover(NEW, "# t‸ap").startswith("**0004-tap** · decision · on hold\n")


@pytest.mark.parametrize(
    ("marked", "label", "after"),
    [
        ("Status: ‸", "Accepted", "Status: Accepted"),
        ("* **Status:** sup‸", "Superseded", "* **Status:** Superseded"),
        ("## Status\n\n‸", "Proposed", "## Status\n\nProposed"),
        ("Supersedes [[pot‸", "0001-pots", "Supersedes [pots](0001-pots.md)"),
    ],
)
def test_a_status_and_a_link_are_completed_as_records_write_them(editor, marked, label, after):
    assert editor.accept(NEW, editor.complete(NEW, f"# tap\n\n{marked}")[label]) == f"# tap\n\n{after}"


def test_only_a_record_has_its_status_in_its_text(editor):
    assert editor.complete("README.md", "Status: ‸") == {}
