"""A vault pays nothing for the records, sites and plugins that it does not have."""

import subprocess
import sys

from mindnet.engine.engine import open_snapshot
from mindnet.sources.disk import Disk
from mindnet.sources.vault_root import Root

RECORD = "# Cans\n\n## Status\n\nAccepted\n\n## Context\n\nIt is dry.\n\n## Decision\n\nWater more.\n"
NUMBERED = {"log/0001-cans.md": "# Cans\n", "log/0002-drip.md": "# Drip\n"}
PROGRAM = """
import sys
from pathlib import Path
from mindnet.sources.vault_root import Root
from mindnet.vault.state import open_vault
vault = open_vault(Root(Path(sys.argv[1]), ""), lambda: (), dictionary=None, cache=True, progress=None)
vault.compute_identity(), vault.links.outgoing("a.md")
print(*sys.modules)
"""


def record_paths(vault):
    return list(open_snapshot(Root(vault.path, "")).vault.records.by_path)


def test_a_warm_run_imports_no_code_for_what_the_vault_lacks(vault):
    vault.write(NUMBERED | {"a.md": "[[0001-cans]]"})
    command = [sys.executable, "-c", PROGRAM, vault.path]
    cold, warm = (subprocess.check_output(command, text=True) for _ in range(2))
    assert "find_collections" in cold
    for name in ("find_collections", "records.record_collection", "discourse", "generated_sites", "sources.git"):
        assert name not in warm


def test_notes_that_become_records_are_found_after_a_run_found_none(vault):
    assert record_paths(vault.write(NUMBERED)) == []
    assert record_paths(vault.write(dict.fromkeys(NUMBERED, RECORD))) == list(NUMBERED)


def test_git_is_asked_only_about_a_dot_folder_with_a_record(repo, monkeypatch):
    asked = []
    monkeypatch.setattr(Disk, "ignored_in", lambda self, folder, paths: asked.append(folder) or set())
    repo.write({".github/sample-1.md": "# A sample\n", ".adr/0001-cans.md": RECORD})
    assert record_paths(repo) == [".adr/0001-cans.md"]
    assert asked == [".adr"]
