import pytest

from mindnet.engine.baseline import BASELINE_FILE
from mindnet.engine.engine import open_snapshot
from mindnet.engine.live_vault import LiveVault
from mindnet.sources.vault_root import Root


@pytest.fixture
def live(vault):
    vault.write({"A.md": "[[B]]"})
    return LiveVault(open_snapshot(Root(vault.path, ""), cache=False))


def codes(live):
    live.snapshot()
    return [finding.code for finding in live.findings("A.md")]


def test_only_a_rescan_sees_a_change_that_nobody_reported(vault, live):
    before = live.snapshot()
    vault.write({"B.md": ""})
    assert live.snapshot() is before
    assert live.rescan().vault.has_note("B.md")
    assert codes(live) == []


def test_a_buffer_hides_its_file_until_it_is_taken_away(live):
    live.set_buffer("A.md", b"")
    assert codes(live) == []
    live.set_buffer("A.md", None)
    assert codes(live) == ["broken_link"]


def test_a_broken_baseline_leaves_the_last_good_one_in_use(vault, live):
    vault.text("check", "--write-baseline")
    live.files_changed([BASELINE_FILE])
    assert (codes(live), live.baseline_error) == ([], None)
    vault.write({BASELINE_FILE: "{"})
    live.files_changed([BASELINE_FILE])
    assert codes(live) == []
    assert BASELINE_FILE in str(live.baseline_error)
