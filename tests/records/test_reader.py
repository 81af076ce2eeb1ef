"""One record's status, relations and parts, as people write them."""

import pytest
from effort import effort
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PROJECT

from mindnet.notes.reader import parse_note
from mindnet.records.file_names import numbered_notes
from mindnet.records.reader import read_record
from mindnet.records.split_passages import Passage
from mindnet.records.tokens import Tokens, tokens_of
from mindnet.records.word_lists import read_record_words
from mindnet.text.yaml_config_values import ConfigProblems

BUILTIN = (PROJECT / "dictionary/decision_records.yaml").read_text(encoding="utf-8")
WORDS = read_record_words({"builtin": BUILTIN}, ConfigProblems())
BODY = "\n\n## Context\n\nDry.\n\n## Decision\n\nWater.\n"
PLACEHOLDER = "(placeholder)"


def read(text):
    return read_record(text, parse_note(text), WORDS)


def status(text):
    found = read(text).status
    return found and (PLACEHOLDER if found.is_placeholder else found.text)


@pytest.mark.parametrize(
    "head",
    ["---\nstatus: 'Accepted'\n---", "- **Status:** Accepted", "| Status | Accepted |", "## Status\n\n> Accepted"],
)
def test_a_status_knows_its_column(head):
    found = read(head + BODY).status
    assert head.split("\n")[found.line - 1][found.column :].startswith("Accepted")


def test_a_comment_that_opens_in_mid_line_hides_the_blocks_below():
    text = "## Status\n\nAccepted <!-- or:\n\n- Superseded by ADR-5\n\n-->" + BODY
    assert (status(text), relations(text)) == ("accepted", "")


def relations(text):
    def target(reference):
        if reference.link:
            return reference.link.path
        return "-".join([*reference.name.prefix, str(reference.name.number)]) if reference.name else reference.file

    return ", ".join(f"{relation.type} {target(relation.target)}" for relation in read(text).relations)


@pytest.mark.parametrize(
    "head",
    [
        "---\nstatus: Accepted\n---\n# Pots",
        '---\nStatus: "accepted" # or rejected\n---',
        "---\nstatus:\n  - accepted\ntags:\n  - rejected\n---",
        '---\nstatus: "[[Accepted]]"\n---',
        "---\ntitle: a: b\nstatus: accepted\n---",
        "---\nadr:\n  status: accepted\n---",
        "---\n# status: rejected\nstatus:\n---\n## Status\nAccepted",
        "---\nstage: accepted # or later\n---",
        "---\nstage: draft\nstatus: accepted\n---",
        "---\nstatus: { accepted }\n---",
        "# Pots\n\n* Status: accepted <!-- or rejected -->\n* Date: 2020-01-01",
        "# Pots\n\n- **Status:** Accepted",
        "# Pots\n\n- __Status__ : *Accepted*",
        "# Pots\n\nStatus:: accepted",
        "# Pots\n\n**Date** 2020-01-01\n\n**Status** Accepted",
        "# Pots\n\n**Date** 2020-01-01\n**Status** Accepted",
        "# Pots\n\n* Status: **Status: Accepted**",
        "# Pots\n\nDate: 2020-01-01\nStatus: Accepted\nReview: rejected twice",
        "# Pots\n\n**Date:** 2020-01-01 | **Status:** Accepted | **By:** Ann",
        "# Pots\n\n**By:** Ann **Status:** Accepted",
        "# Pots\n\n> **Status**: `accepted`",
        "# Pots\n\n> [!NOTE]\n> Status: accepted",
        "# Pots\n\n**Status**\n\nAccepted",
        "# Pots\n\n**Status**  \nAccepted",
        "# Pots\n\nStatus:\n\n- Accepted",
        "# Pots\n\n```\nBy: Ann\nStatus: Accepted\n```",
        "# Pots\n\n## Preamble\n\n```text\nBy: Ann\nStatus: Accepted\n```",
        "# Pots\n\n<pre>\n  Status: Accepted\n</pre>",
        "# Pots\n\n| | |\n|-|-|\n| **Status** | Accepted |\n| Date | 2020-01-01 |",
        "# Pots\n\n| Status: | Accepted |\n|-|-|\n| Date | 2020-01-01 |",
        "# Pots\n\nKey | Value\n--|--\nStatus | Accepted",
        "# Pots\n\n| Status | Date |\n|-|-|\n| Accepted | 2020-01-01 |",
        "# Pots\n\n| Date | Status | By |\n|-|-|-|\n| 2020-01-01 | Accepted | Ann |",
        "# Pots\n\n<table><tr><th>Status</th><td>Accepted</td></tr></table>",
        "# Pots\n\n<table>\n<tr>\n<th>Status</th>\n<td>Accepted</td>\n</tr>\n</table>",
        "# Pots\n\n![](https://img.shields.io/badge/status-accepted-green.svg)",
        "# Pots\n\n## Status\n\n![Accepted](https://example.org/green.svg)",
        "# Pots\n\n- Status: [ACCEPTED](/README.md#accepted)",
        "# Pots\n\n## Status: Accepted",
        "# Pots\n\n## 1. Status\n\n:white_check_mark: Accepted.",
        "# Pots\n\n## 📌 Status\n\n✅ **ACCEPTED** (2020-01-01)",
        "Pots\n====\n\nStatus\n------\n\nAccepted",
        "# Pots\n\n# Status\n\nAccepted",
        "# Pots\n\n## Metadata\n\n- Status: accepted",
        "# Pots\n\n## Status\n\n- Date: 2020-01-01\n- Status: accepted",
    ],
)
def test_where_a_status_stands(head):
    assert status(head + BODY) == "accepted"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2020-01-01 Accepted", "accepted"),
        ("Accepted on 3 May 2020 by the board", "accepted"),
        ("This decision is accepted.", "accepted"),
        ("Accepted (lazy consensus) & implemented", "accepted"),
        ("Accepted with changes", "accepted"),
        ("[Accepted]", "accepted"),
        ("Last Call", "last call"),
        ("On hold", "on hold"),
        ("{ in-progress }", "in progress"),
        ("Accepted\n\nExtended by ADR-4, which adds lids. Superseded by ADR-5, which adds more.", "accepted"),
        ("Accepted\n\nAmended by ADR-4. Superseded by ADR-5.", "superseded"),
        ("Amends ADR-1, which has the prices\nSuperseded by ADR-5", "superseded"),
        ("Parked (see the minutes)", "parked"),
        ("Not implemented", "not implemented"),
        ("Not superseded", "not superseded"),
        ("Partially implemented", "partially implemented"),
        ("Superceded by [Drip](0005-drip.md)", "superseded"),
        ("⌛️ Superseded [0005](0005-drip.md)", "superseded"),
        ("Replaced by ADR-5", "superseded"),
        ("Deprecated in favour of ADR 5", "deprecated"),
        ("Deprecated (nothing replaces it)", "deprecated"),
        ("Inactive (superseded by ADR-5)", "superseded"),
        ("Partly superseded", "partly superseded"),
        ("Superseded in part by ADR-5", "partly superseded"),
        ("Superseded (partially) by ADR-5", "partly superseded"),
        ("Superseded by ADR-5 (section 2 only)", "partly superseded"),
        ("Superseded by ADR-5, which uses only drip lines", "superseded"),
        ("Accepted, partially superseded by ADR-5", "accepted"),
        ("Accepted\n\nSupersedes ADR-1", "accepted"),
        ("Accepted. Superseded ADR-1.", "accepted"),
        ("Accepted\n\nAmends ADR-1 (superseded by ADR-2)", "accepted"),
        ("Accepted\n\nRejected alternatives are listed below.", "accepted"),
        ("Accepted. It will be superseded by ADR-5 one day.", "accepted"),
        ("Accepted; the old API is deprecated.", "accepted"),
        ("Accepted\n\n- ADR-1: superseded\n- ADR-2 - rejected", "accepted"),
        ("Accepted\n\n- Plan A: rejected\n- Plan B - withdrawn", "accepted"),
        ("Accepted\n\nSuperseded by: N/A", "accepted"),
        ("Accepted\n\n- Superseded: no\n- Deprecated: -", "accepted"),
        ("Accepted\n\nSuperseded by ADR-5", "superseded"),
        ("Accepted, later superseded by ADR-5", "superseded"),
        ("~~Accepted~~ Deprecated", "deprecated"),
        ("<del>Rejected</del> Accepted", "accepted"),
        ("Proposed -> Accepted", "accepted"),
        ("- 2020-01-01: Proposed\n- 2020-02-01: Accepted", "accepted"),
        ("- Accepted 2021-01-01\n- Rejected 2020-01-01", "accepted"),
        ("Rejected on 2020-01-01\nAccepted on 2021-01-01", "accepted"),
        ("- Rejected, 3 May 2020\n- Accepted, June 4, 2020", "accepted"),
        ("| Date | Status |\n|-|-|\n| 2020-01-01 | Proposed |\n| 2020-02-01 | Accepted |", "accepted"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("> Say whether it is proposed or accepted.\n\nAccepted", "accepted"),
        ("- 20.11.2024 Accepted\n- 03.12.2023 Rejected", "accepted"),
        ("- 03.02.24 Rejected\n- 01.11.24 Accepted", "accepted"),
        ("- 02/13/2024 Rejected\n- 11/01/2024 Accepted", "accepted"),
        ("- 13/02/2024 Rejected\n- 01/11/2024 Accepted", "accepted"),
        ("- 01/01/2024 Proposed\n- 09/02/2024 Rejected\n- 03/05/2024 Accepted\n- 04/06/2024 Accepted", "accepted"),
        ("- 2020-01-01 Accepted\n- Deprecated", "deprecated"),
        ("☐ Proposed ☑ Accepted ☐ Superseded by ADR-5", "accepted"),
        ("[ ] Proposed [x] Accepted [ ] Rejected", "accepted"),
        ("⬜ Proposed\n✅ Accepted\n⬜ Deprecated", "accepted"),
        ("- [x] Accepted\n- [x] Superseded by ADR-5", "superseded"),
        ("- ☐ Accepted\n- ☐ Superseded", None),
        ("Proposed => Rejected ⇒ Accepted by the board", "accepted"),
        ("Accepted --> Proposed", "proposed"),
        ("Proposed → Accepted once the pump is in", "proposed"),
        ("Accepted → deprecated calls are listed below", "accepted"),
        ("Accepted (was: rejected)", "accepted"),
        ("Accepted (previously superseded by ADR-5)", "accepted"),
        ("Accepted, formerly deprecated", "accepted"),
        ("Accepted\n\nWas: Rejected", "accepted"),
        ("Accepted. Was superseded by ADR-5.", "superseded"),
        ("Deprecated (was: partly superseded)", "deprecated"),
        ("Superseded by ADR-5 for speed. This text remains for the record.", "superseded"),
        ("Superseded by ADR-5 for the beds. ADR-5 remains current.", "superseded"),
        ("Superseded by ADR-5 for the beds; the rest still\napplies.", "partly superseded"),
        ("Superseded by ADR 0005 - split the plot into sections", "superseded"),
        ("Superseded by ADR 0005 - Drip (in part)", "partly superseded"),
        ("Superseded by ADR-5 - only the prices", "partly superseded"),
        ("Active.\n\nThe limit — ten pots a bed — is superseded by ADR-5.", "active"),
        ("Accepted in 2020, was superseded by ADR-5", "superseded"),
        ("Accepted\n\n" + "The gate has a latch. " * 9 + "Retired by ADR-5.", "accepted"),
        ("Provisionally superseded by ADR-5", "provisionally superseded"),
        ("Door ADR-5 vervangen", "superseded"),
        ("已被ADR-0005取代。", "superseded"),
        ("已接受，取代 ADR 1", "已接受"),
        ("Ersetzt durch ADR-5", "superseded"),
        ("Akzeptiert\n\nErsetzt ADR-1", "akzeptiert"),
        ("Remplacée par ADR-5", "superseded"),
        ("{Deprecated|Proposed|Accepted}", PLACEHOLDER),
        ("[proposed | rejected | … | superseded by [x](0005-x.md)]", PLACEHOLDER),
        ("Proposed / Accepted / Deprecated", PLACEHOLDER),
        ("{status}", PLACEHOLDER),
        ("TBD", PLACEHOLDER),
        ("What is the status, such as proposed, accepted, rejected?", PLACEHOLDER),
        ("Both points have been in use for months without trouble.", None),
        ("Supersedes ADR-1", None),
        ("N/A", None),
        ("", None),
    ],
)
def test_what_a_status_says(written, expected):
    assert status(f"# Pots\n\n## Status\n\n{written}{BODY}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"- Status: accepted{BODY}\n## Status\n\nDeprecated", "accepted"),
        (f"# Pots{BODY}\n## Status\n\nDeprecated", "deprecated"),
        (f"# Pots{BODY}\n### Status\n\nGives the queue's length.", None),
        (f"# Pots{BODY}\n```yaml\nstatus: rejected\n```", None),
        (f"# Pots{BODY}\n## Options\n\n### Clay\n\nStatus: rejected", None),
        (f"# Pots{BODY}\n### Clay\n\nStatus: rejected\n\n### Tin\n\nStatus: accepted", None),
        (f"---\nstage: Packaging\n---{BODY}", None),
        (f"# Pots{BODY}\n## Stage 2: Deprecated\n\nStage: rejected", None),
        (f"# Pots\n\n**Status** pages show the weather.{BODY}", None),
        (f"# Pots\n\n## Summary\n\nA pot answers:\n\n```yaml\nstatus: rejected\n```{BODY}", None),
        (f"# Pots\n\nReview status: rejected{BODY}", None),
        (f"# Pots\n\n<!--\nStatus: rejected\n-->{BODY}", None),
        (f"# Pots\n\n| ADR | Status |\n|-|-|\n| 1 | Rejected |\n| 2 | Accepted |{BODY}", None),
    ],
)
def test_another_things_status_is_not_the_records(text, expected):
    assert status(text) == expected


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("---\nrequires: 155, 712\n---", "depends_on 155, depends_on 712"),
        ('---\nsupersedes: ["0012", 13]\nsuperseded-by: []\n---', "supersedes 12, supersedes 13"),
        ("---\nsupersededBy: ADR-4\n---", "superseded_by adr-4"),
        ("---\nsuperseded_by:\n- 0004-drip.md\ntags:\n- 7\n---", "superseded_by 4"),
        ("---\nreplaces:\nnav_order: 4\n---", ""),
        ('---\nstatus: "superseded by [Drip](0005-drip.md)"\n---', "superseded_by 0005-drip.md"),
        ("| Supersedes | ADR-003 |\n|-|-|\n| Superseded by: | N/A |", "supersedes adr-3"),
        ("| Status | Supersedes | Votes |\n|-|-|-|\n| Accepted | ADR 3 | 7 |", "supersedes adr-3"),
        ("| Supersedes | | 7 |\n|-|-|-|", ""),
        ("- **Depends on:** ADR #3 and ADR-4", "depends_on adr-3, depends_on adr-4"),
        ("- Supersedes: ADR-3: Clay pots, ADR-4 (Tin, and more)", "supersedes adr-3, supersedes adr-4"),
        ("- Supersedes: [Pots](https://example.org/adr/0003-pots.md#top)", "supersedes 0003-pots"),
        ("- Related ADRs: [[0003-pots]], [[0004-tin]]", "related_to 0003-pots, related_to 0004-tin"),
        ("Supersedes:\n\n- [Pots](0003-pots.md)\n- ADR-4\n\nSee ADR-5.", "supersedes 0003-pots.md, supersedes adr-4"),
        ("## Superseded by\n\n* [Pots](0003-pots.md)", "superseded_by 0003-pots.md"),
        ("Date: 2020-01-01\nSupersedes: none\nTicket: 4", ""),
        ("- Updates: 2020-01-01\n- Related: #123\n- Requires: 3 more pots", ""),
        ("- Supersedes: {[Pots](0003-pots.md)}", ""),
        ("- Supersedes: ~~ADR-3~~", ""),
        ("- Status: [accepted | superseded by [x](0005-x.md)]", ""),
        ("- Status: Superseded [^1]", ""),
        ("- Status: Superseded 0005", "superseded_by 5"),
        ("- Status: Accepted, supersedes ADR-3 and amends ADR-4", "supersedes adr-3, amends adr-4"),
        ("- Status: Superseded on 2020-01-01 by ADR-5", "superseded_by adr-5"),
        ("- Status: Superseded by the rules in ADR-5", "superseded_by adr-5"),
        ("- Status: Superseded (see ADR-5)", "superseded_by adr-5"),
        ("- Status: Accepted. Amends ADR-1 (superseded by ADR-2)", "amends adr-1"),
        ("- Status: Accepted. Supersedes ADR-3, and ADR-4 stays in force", "supersedes adr-3"),
        ("- Status: Partly superseded by ADR-5", "amended_by adr-5"),
        ("- Supersedes in part: ADR-3", "amends adr-3"),
        ("- Supersedes: ADR-3 (partially), ADR-4", "amends adr-3, supersedes adr-4"),
        ("- Supersedes parts of ADR-3 and ADR-4", "amends adr-3, amends adr-4"),
        ("- Supersedes: the watering plan in ADR-3", "amends adr-3"),
        ("- Supersedes: ADR-3 §2", "amends adr-3"),
        ("- Supersedes: [Lids](0003-pots.md#lids)", "amends 0003-pots.md"),
        ("- Supersedes: ADR-3 Use Sections Only", "supersedes adr-3"),
        ("- Supersedes [Pots](0003-pots.md)\n  Option B for the beans", "amends 0003-pots.md"),
        ("- Supersedes: ADR-3 Section 2", "amends adr-3"),
        ("- Supersedes: ADR-3 Sections 2 and 4", "amends adr-3"),
        ("- Supersedes: [Pots](0003-pots.md) **Components 1, 2 and 3 only**", "amends 0003-pots.md"),
        ("- Supersedes: ADR-3 Option Lists", "supersedes adr-3"),
        ("Supersedes:\n\n- ADR-2\n- The watering parts of ADR-3", "supersedes adr-2, amends adr-3"),
        (
            "- Status: Accepted (lids superseded by ADR-5; trays replaced by ADR-6)",
            "amended_by adr-5, amended_by adr-6",
        ),
        ("- Status: Accepted (later superseded by ADR-5)", "superseded_by adr-5"),
        ("- Status: Accepted (until superseded by ADR-5)", ""),
        ("- Status: Accepted (unlike ADR-2 superseded by ADR-5)", ""),
        ("## Status\n\nExtended by ADR-4, which adds lids. Superseded by ADR-5.", "amended_by adr-4"),
        ("- Status: Accepted. Section 2 is superseded by ADR-5", "amended_by adr-5"),
        ("- Status: Accepted. Section 2 of ADR-3 is superseded by ADR-5", ""),
        ("- Status: Superseded by ADR 0005 - Use plans 1 and 2", "superseded_by adr-5"),
        ("- Status: Superseded by ADR 0005 - Drip, ADR 0006 - Mulch", "superseded_by adr-5, superseded_by adr-6"),
        ("- Supersedes: ADR-3 - Use rain water only", "supersedes adr-3"),
        ("- Supersedes: ADR-3: Storage section only", "amends adr-3"),
        ("- Supersedes: ADR-3: Pots amends ADR-1, ADR-2", "supersedes adr-3"),
        ("- Related: PR #962, 963 and ADR-3", "related_to #-962, related_to #-963, related_to adr-3"),
        ("- 状态：已被 [滴灌](0005-drip.md) 取代", "superseded_by 0005-drip.md"),
        ("- Status: durch ADR-5 und ADR-6 ersetzt", "superseded_by adr-5, superseded_by adr-6"),
        (
            "---\nlinks:\n- target: 5\n  kind: supersededby\n- kind: RelatesTo\n  target: 6\nnumber: 7\n---",
            "superseded_by 5, related_to 6",
        ),
        ("---\nlinks: [{target: 5, kind: amends}, {target: 6, kind: likes}]\n---", "amends 5"),
        ("---\nlinks:\n- target: 5\n- kind: supersedes\n---", ""),
        ("- Superseding Proposal: ADR-5", "superseded_by adr-5"),
        ("- Ersetzt: ADR-3\n- Remplacé par : ADR-5", "supersedes adr-3, superseded_by adr-5"),
    ],
)
def test_relations_in_the_head(head, expected):
    assert relations(head + BODY) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This ADR supersedes ADR-3.", "supersedes adr-3"),
        (
            "So this decision record replaces the decisions made in ADRs 60\nand 61, but",
            "supersedes adr-60, supersedes adr-61",
        ),
        ("This replaces [Pots](0003-pots.md) because clay cracks.", "supersedes 0003-pots.md"),
        ("**Note:** this record has been superseded by ADR 5.", "superseded_by adr-5"),
        ("This ADR in part supersedes [0002](0002-pots.md).", "amends 0002-pots.md"),
        ("This ADR replaces the ADR-3 price list.", "amends adr-3"),
        ("This ADR replaces ADR-3's price list.", "amends adr-3"),
        ("The prices in this ADR are superseded by ADR-5.", "amended_by adr-5"),
        ("Parts of this ADR were superseded by ADR-5.", "amended_by adr-5"),
        ("This ADR amends ADR-3 and depends on ADR-4.", "amends adr-3, depends_on adr-4"),
        ("Diese Entscheidung ersetzt ADR-3.", "supersedes adr-3"),
        ("## Links\n\n- Refined by [Lids](0006-lids.md)", "amended_by 0006-lids.md"),
        ("This ADR builds on and supersedes ADR-3.", "supersedes adr-3"),
        ("This updates and supersedes the prices given in ADR-3.", "amends adr-3"),
        ("This ADR lists the pots for 2021. It supersedes ADR-3.", "supersedes adr-3"),
        ("- We supersede ADR-3 with this one.", "supersedes adr-3"),
        ("Supersedes the lid rule in ADR-3.", "amends adr-3"),
        ("## Update\n\nSuperseded by ADR-5.", "superseded_by adr-5"),
        ("### Update\n\nSuperseded by: ADR-5", "superseded_by adr-5"),
        ("### Old lids\n\nReplaced by ADR-5.", ""),
        ("This ADR follows ADR-4. It supersedes ADR-3.", ""),
        ("Straw is cheap. It replaces ADR-3.", ""),
        ("Straw replaces [peat](0004-peat.md).", ""),
        ("These prices have been superseded by ADR-5.", ""),
        ("The hose that we bought\nreplaces ADR-3.", ""),
        ("This ADR does not supersede ADR-3.", ""),
        ("This ADR will be superseded by ADR-5.", ""),
        ("If this ADR supersedes ADR-3, tell Ann.", ""),
        ("This requires [a hose](0003-hose.md).", ""),
        ("- Requires 3", ""),
        ("## Options\n\n- Replaces ADR-3", ""),
        ("```\nThis ADR supersedes ADR-3.\n```", ""),
        ("<!-- This ADR supersedes ADR-3. -->", ""),
    ],
)
def test_relations_in_the_body(text, expected):
    assert relations(f"# Pots{BODY}\n{text}\n") == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Partly superseded by [Drip](0005-drip.md)", "amended_by 0005-drip.md, amended_by adr-5"),
        ("Partly superseded", "amended_by adr-5"),
        ("Partly superseded by ADR-4", "amended_by adr-4, superseded_by adr-5"),
    ],
)
def test_a_status_that_limits_a_supersession_outranks_the_body(written, expected):
    assert relations(f"# Pots\n\nStatus: {written}{BODY}\n> Superseded by ADR-5: water at dawn.\n") == expected


@pytest.mark.parametrize(
    "piece",
    ["this supersedes ADR-2, ADR-3 - ", "superseded by ADR-1 for a. ", "| Supersedes ", "(was: ", "Accepted → ", "被 "],
)
def test_the_steps_grow_as_the_text_does(piece, monkeypatch):
    steps = []
    monkeypatch.setattr(Tokens, "__getitem__", lambda *args: steps.append(1) or list.__getitem__(*args), raising=False)

    def steps_for(count):
        steps.clear()
        read(f"# Pots\n\n## Status\n\nAccepted, {piece * count}{BODY}")
        return len(steps)

    assert 0 < steps_for(200) < 6 * steps_for(50)


def test_a_relation_keeps_its_place():
    (relation,) = read("# Pots\n\n## Status\n\n> Accepted, and\n> replaces ADR-3\n").relations
    assert relation.target[:3] == (6, 11, "ADR-3")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Context and Problem Statement\na\n## Considered Options\nb\n## Decision Outcome\nc",
            "context options decision",
        ),
        ("## 1. Why?\na\n## II. What\nb\n## 3) Risks and costs\nc", "consequences context decision"),
        ("## Kontext\na\n## Entscheidung\nb\n## Konsequenzen\nc", "context decision consequences"),
        ("## Contexte\na\n## Décision\nb\n## Conséquences :\nc", "context decision consequences"),
        (
            "## Decision Drivers\na\n## Decision\n#### Positive Consequences <!-- optional -->\n- b",
            "decision consequences",
        ),
        ("**Context**\n\na\n\n**Consequences:** b", "context consequences"),
        ("## Decision: clay", "decision"),
        ("## What this costs\na", "consequences"),
        ("## Trade-offs accepted\na", "consequences"),
        ("## Decision\na\n# Appendix\nb", "decision"),
        ("## Pros and Cons of the Selected Option\na\n## Pros and Cons of the Options\nb", "consequences options"),
        ("## Consequences\n\nNone.", "consequences"),
        ("## Consequences\n\n[Costs](costs.md)", "consequences"),
        ("## Consequences\n\n```\nrm -r shed\n```", "consequences"),
        ("## Consequences\n\n", ""),
        ("## Consequences\n\n*TBD.*\n<!-- Say what follows. -->", ""),
        ("## Consequences\n\nTODO: ask Ann", ""),
        ("## Consequences\n### Positive\n- …\n### Negative\n- {what gets\n  worse}\n### Neutral", ""),
        ("## Consequences\n\n* Good, because {an effect}\n* Bad, because [another]", ""),
        ("## Consequences\n\n**Positive:**\n-\n\n**Negative:**\n-", ""),
    ],
)
def test_parts_that_say_something(text, expected):
    kinds = [part.kind for part in read(f"# Impact\n\n{text}\n").parts if part.lines != frozenset()]
    assert " ".join(dict.fromkeys(kinds)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("0001-pots.md", "0001"),
        ("7. Pots.md", "7"),
        ("0012.md", "0012"),
        ("ADR-8.md", "adr 8"),
        ("adr012_pots.md", "adr 012"),
        ("ADR 3 Pots.md", "adr 3"),
        ("ODH-ADR-Shed-0009-pots.md", "odh adr shed 0009"),
        ("0004-pots/README.md", "0004"),
        ("0014-label-templates.md", "0014"),
        ("0005-2-pots-a-bed.md", "0005"),
        ("0004-24-7-sprinklers.md", "0004"),
        ("ADR-005-q3.md", "adr 005"),
        ("0006-journal.md", "0006"),
        ("2024-q3.md", None),
        ("2024-1-5.md", None),
        ("240105 Friday.md", None),
        ("20200926-pots.md", ""),
        ("2020-09-26 Pots.md", ""),
        ("pots.md", None),
        ("Note 12.md", None),
        ("2024-01-05.md", None),
        ("2024-01-05 Friday.md", None),
        ("05-01-2024.md", None),
        ("2024/01/05.md", None),
        ("2024-W03.md", None),
        ("2024-01.md", None),
        ("202401051230 Pots.md", None),
        ("1a2 Pots.md", None),
        ("1.2 Pots.md", None),
        ("_posts/2024-01-05-pots.md", None),
        ("0000-template.md", None),
        ("adr-001-template.md", None),
        ("0000-index.md", None),
        ("templates/0001-pots.md", None),
    ],
)
def test_names(path, expected):
    name = numbered_notes([path]).get(path)
    assert (name and " ".join([*name.prefix, name.digits])) == expected


PIECES = (
    "Status|:|\n|\n\n|## |- |---\n|superseded| by |This ADR |ADR-3| 4|[a](b.md)|[[c]]|(|)|[|<!--|```|~~| in part|²|İ| "
)


@settings(max_examples=effort(100, 300))
@given(st.lists(st.sampled_from([*PIECES.split("|"), "|", "|-|\n"]), max_size=30).map("".join))
def test_odd_text_never_raises_and_places_are_real(text):
    lines = text.split("\n")
    for relation in read(text).relations:
        assert relation.target.column < len(lines[relation.target.line - 1])


@pytest.mark.parametrize("piece", ["-", "../"])
def test_a_long_run_is_one_token_and_so_is_scanned_once(piece):
    passage = Passage("paragraph", 1, f"Accepted {piece * 10_000} in May", 0, 0, False)
    assert [token.text for token in tokens_of(passage, [], {}, WORDS)] == ["accepted", piece[0], "in", "may"]
