"""A listing that is told what has changed equals a full walk, and needs none for a note that comes or goes."""

import shutil
from unicodedata import normalize

import pytest

from mindnet.sources import disk
from mindnet.sources.disk import Disk

FILES = dict.fromkeys(["a.md", "in/b.md", "in/c.png", "odd.md/d.md", "node_modules/e.md", ".dot/f.md"], "")
USUAL = ["new.md", "in/b.md", "in/é.md"]
UNUSUAL = ["in/new.png", "in/new.mdx", "in/.new.md", "new/new.md", "odd.md", "in", normalize("NFD", "in/é.md")]


def names(listing):
    return listing._replace(stamps=sorted(listing.stamps))


def toggle(vault, path):
    file = vault.path / path
    if file.is_dir():
        shutil.rmtree(file)
    elif file.exists():
        file.unlink()
    else:
        vault.write({path: ""})


@pytest.mark.parametrize("path", [*USUAL, *UNUSUAL, "node_modules/new.md", ".dot/new.md"])
def test_a_file_that_comes_and_goes_is_listed_as_by_a_walk(vault, path):
    source = Disk(vault.write(FILES).path)
    source.listing()
    for _ in range(2):
        toggle(vault, path)
        assert names(source.listing([normalize("NFC", path)])) == names(Disk(vault.path).listing())


@pytest.mark.parametrize("path", USUAL)
def test_a_note_that_comes_and_goes_costs_no_walk(vault, monkeypatch, path):
    source = Disk(vault.write(FILES).path)
    source.listing()
    monkeypatch.delattr(disk, "list_files")
    for _ in range(2):
        toggle(vault, path)
        # A watcher reports the change once more.
        for _ in range(2):
            assert (path in source.listing([path]).stamps) == (vault.path / path).exists()
