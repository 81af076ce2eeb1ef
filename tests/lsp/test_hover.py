import pytest
from support import note

from mindnet.lsp.code_lenses import MOST_FOLLOWED


@pytest.fixture
def notes(vault):
    return vault.write(
        {
            "Flood.md": note("experience", "causes:: [[Lesson]]"),
            "Lesson.md": note("insight", "# Cellars get wet\nAlways.\n\nleads to:: [[Move]]"),
            "work/Move.md": note("decision", "[[Old]] [[Gone]] [[Plain]]", status="Accepted"),
            "Old.md": note("decision"),
            "Newer.md": note("decision", "supersedes:: [[Old]]"),
            "Newest.md": note("decision", "supersedes:: [[Newer]]"),
            "Plain.md": "# Plain\nText",
        }
    )


def test_a_notes_head_shows_its_chain_and_the_verdict_of_inspect_chains(editor, notes):
    verdict = notes.text("inspect-chains", "Lesson", "--format", "verdict").strip()
    shown = editor.hover("Lesson.md", "# Cel‸lars")
    assert shown.split("\n") == [
        *("**Lesson** · insight", ""),
        *(verdict, "- trigger: Flood", "- transformation: Lesson", "- outcome: Move", ""),
        "1 note rests on this.",
    ]
    assert editor.hover("Lesson.md", "ty‸pe") == shown
    assert editor.hover("Lesson.md", "Alw‸ays") is editor.hover("Plain.md", "# Pl‸ain") is None
    editor.write("Flood.md", note("experience"))
    assert "- trigger: missing" in editor.hover("Lesson.md", "ty‸pe")


def test_a_link_shows_its_target_status_and_successor(editor, notes):
    assert editor.hover("Lesson.md", "[[Mo‸ve").startswith("**Move** · decision · accepted · work/Move.md\n")
    assert editor.hover("work/Move.md", "[[O‸ld").split("\n\n") == [
        "**Old** · decision · superseded",
        'It has fallen: it is superseded by "Newer" (Newer.md:4).',
        'The line of successors ends in "Newest".',
    ]
    assert editor.hover("work/Move.md", "[[Go‸ne") == "**Gone** · It does not exist."
    assert editor.hover("work/Move.md", "[[Pl‸ain") == "**Plain**"


@pytest.mark.parametrize(
    "marked",
    [
        "leads‸ to:: [[Old]]",
        "[[Plain]] [[Plain]] [[Plain]] (lead‸s_to:: [[Old]])",
        "> [!edge] ‸causes\n> [[Old]]",
        '---\nresulted‸_in:\n  - "[[Old]]"\n---',
        "- cau‸ses [[Old]]",
        "[[rel:cau‸ses|Old]]",
        "[[Old|it @cau‸ses]]",
    ],
)
def test_an_edge_type_shows_its_meaning_in_every_dialect(editor, notes, marked):
    editor.write("A.md", marked.replace("‸", ""))
    meaning, inverse, aliases = editor.hover("A.md", marked).split("\n\n")
    assert (meaning, inverse) == (
        "**resulted_in** · It brought the other about.",
        "Read from the other end: caused_by.",
    )
    assert aliases.startswith("Also written causes, leads_to")


def test_users_text_stays_text(editor, vault):
    vault.write({"A.md": "[[B#<img src=x> *a*]]", "B.md": "## <img src=x> *a*\n> [!section] task"})
    assert editor.hover("A.md", "‸[[").startswith(r"**B › \<img src=x\> \*a\***")


def test_a_lens_says_what_is_lacking_and_how_many_notes_rest_on_this(editor, notes):
    assert editor.lenses("Lesson.md") == [("type: insight", "whole · 1 note rests on this")]
    assert editor.lenses("Newest.md") == [("type: decision", "rests on nothing")]
    assert editor.lenses("Old.md") == [("type: decision", 'superseded by "Newest"')]
    assert editor.lenses("Plain.md") == []
    editor.write("Lesson.md", note("insight"))
    assert editor.lenses("Lesson.md") == [("type: insight", "lacks its outcome")]
    editor.until(lambda: editor.lens_refreshes > 0)


def test_a_lens_is_never_a_bare_whole_over_a_fallen_premise(editor, notes):
    notes.write({"Guess.md": note("claim", "supports:: [[Lesson]]", status="refuted")})
    assert editor.lenses("work/Move.md") == [("type: decision", 'whole · rests on the fallen "Guess"')]


def test_each_typed_section_has_a_lens_and_counting_stops(editor, vault):
    vault.write({f"{number}.md": note("task", "based on:: [[A#Why]]") for number in range(MOST_FOLLOWED + 5)})
    editor.write("A.md", "## Why\n> [!section] concept\n## Other")
    assert editor.lenses("A.md")[-1] == ("## Why", f"at least {MOST_FOLLOWED} notes rest on this")
    assert editor.hover("A.md", "## W‸hy").endswith(f"{MOST_FOLLOWED + 5} notes rest on this.")


def test_a_doubt_beyond_the_reach_of_a_lens_is_in_the_hover(editor, vault):
    # A lens follows as many down from the doubt as up from the note.
    last = 2 * MOST_FOLLOWED + 1
    vault.write({f"n{number}.md": note("claim", f"based on:: [[n{number + 1}]]") for number in range(last)})
    vault.write({f"n{last}.md": note("claim", status="refuted")})
    assert ["fallen" in editor.lenses(name)[0][1] for name in ("n0.md", "n2.md")] == [False, True]
    assert "which has fallen" in editor.hover("n0.md", "ty‸pe")
