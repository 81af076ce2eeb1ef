"""The edits of an index that `new`, `mark` and `mv` use. tests/rules/test_stale_index.py has those of `fix`."""

import pytest
from support import Folder

from mindnet.edits.change import Change
from mindnet.edits.index_rows import renumber_rows, update_indexes
from mindnet.edits.index_style import NewStatus
from mindnet.edits.verifier import Verifier
from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.sources.vault_root import Root

HEAD = "| No. | Title | Status |\n|---|---|---|\n"
ROWS = "| 001 | [Cans](ADR-1.md) | Accepted |\n| 002 | [Drip](ADR-2.md) | Accepted |\n"


def verifier_of(path):
    titles = {1: "Cans", 2: "Drip", 3: "Rota"}
    records = {f"adr/ADR-{n}.md": f"# {title}\n\nStatus: Accepted\n\nWater.\n" for n, title in titles.items()}
    Folder(path).write({**records, "adr/README.md": HEAD + ROWS})
    return Verifier(open_snapshot(Root(path, ""), RunOptions(), cache=False).vault)


def text_after(verifier, found):
    assert found.notices == ()
    [draft] = verifier.verify(found)
    return draft.text


def test_a_young_index_gets_a_row_and_a_status_at_once(tmp_path):
    verifier = verifier_of(tmp_path)
    statuses = {"adr/ADR-2.md": NewStatus("superseded", by="adr/ADR-3.md")}
    found = update_indexes(verifier, add=["adr/ADR-3.md"], statuses=statuses)
    assert text_after(verifier, found).splitlines()[3:] == [
        "| 002 | [Drip](ADR-2.md) | Superseded by [3](ADR-3.md) |",
        "| 003 | [Rota](ADR-3.md) | Accepted |",
    ]


def test_what_is_so_already_needs_no_edit(tmp_path):
    statuses = {"adr/ADR-1.md": NewStatus("approved")}
    assert update_indexes(verifier_of(tmp_path), add=["adr/ADR-2.md"], statuses=statuses) == Change("update the index")


def test_a_number_outside_the_link_follows_a_renumbering(tmp_path):
    verifier = verifier_of(tmp_path)
    change = Change("renumber", renumber_rows(verifier, "adr/ADR-2.md", "14"))
    assert text_after(verifier, change) == HEAD + ROWS.replace("002", "014")


def test_a_new_successor_gets_a_row_though_its_predecessor_links_to_it(tmp_path):
    verifier_of(tmp_path)
    vault = Folder(tmp_path).write({"adr/README.md": HEAD + ROWS + "| 003 | [Rota](ADR-3.md) | Accepted |\n"})
    vault.text("new", "Well", "--supersedes", "ADR-3", "--status", "accepted")
    old, new = vault.read("adr/README.md").splitlines()[-2:]
    assert old.startswith("| 003 | [Rota](ADR-3.md) | Superseded by [4](")
    assert new.startswith("| 004 | [Well](")


@pytest.mark.parametrize(("draft", "left"), [("", ""), ("## Draft\n\n- n/a\n\n", "- n/a\n\n")])
def test_an_emptied_list_looks_like_the_other_empty_ones(tmp_path, draft, left):
    verifier_of(tmp_path)
    accepted, rota = "## Accepted\n\n- [Cans](ADR-1.md)\n- [Drip](ADR-2.md)\n", "- [Rota](ADR-3.md)\n"
    Folder(tmp_path).write({"adr/README.md": f"{draft}## Proposed\n\n{rota}\n{accepted}"})
    verifier = Verifier(open_snapshot(Root(tmp_path, ""), RunOptions(), cache=False).vault)
    found = update_indexes(verifier, statuses={"adr/ADR-3.md": NewStatus("accepted")})
    assert text_after(verifier, found) == f"{draft}## Proposed\n\n{left}{accepted}{rota}"
