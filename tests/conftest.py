import gc
import os
import shutil
from itertools import count
from pathlib import Path

import programs
import pytest
from hypothesis import HealthCheck, settings
from repository import Repo, isolate_git
from shortcuts import share_parsed_texts, share_set_up
from support import FIXTURES, Folder, folder_in_memory

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


# Otherwise each of the many processes that tests start would compile mindnet again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in the program itself. At the default, collecting garbage takes over a third of the time to load the tests.
gc.set_threshold(200_000)


def pytest_collection_finish():
    # The tests and their modules stay to the end, so no collection needs to look at them.
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not programs.FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker("conda")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    programs.allowed = item.get_closest_marker("conda") is not None


@pytest.fixture(autouse=True, scope="session")
def _built_once():
    with pytest.MonkeyPatch.context() as patch:
        share_set_up(patch.setattr)
        yield


_test_numbers = count()


@pytest.fixture
def tmp_path(tmp_path_factory):
    """Pytest's own puts thousands of these in one folder, which each search for a vault's root would list."""
    number = next(_test_numbers)
    path = tmp_path_factory.getbasetemp() / f"tests{number // 50}" / f"test{number}"
    path.mkdir(parents=True)
    return path


@pytest.fixture
def cache_folder():
    """Where mindnet keeps its index. It does not exist until mindnet makes it."""
    with folder_in_memory() as parent:
        yield Path(parent, "cache")


@pytest.fixture(autouse=True)
def _isolated(cache_folder, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MINDNET_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MINDNET_CACHE_DIR", str(cache_folder))
    monkeypatch.setenv("MINDNET_DEBUG", "1")


@pytest.fixture
def parse_once(monkeypatch):
    """Caches the parsers, for tests that open vaults. They see only their arguments, so no fault is hidden."""
    share_parsed_texts(monkeypatch.setattr)


@pytest.fixture
def vault(tmp_path, parse_once):
    """An empty vault."""
    return Folder(tmp_path / "vault")


@pytest.fixture
def repo(tmp_path, monkeypatch, parse_once):
    """An empty vault that is a git repository."""
    isolate_git(monkeypatch, tmp_path)
    return Repo.new(tmp_path / "repo")


@pytest.fixture
def demo(tmp_path, parse_once):
    return Folder(shutil.copytree(FIXTURES / "demo", tmp_path / "demo"))


@pytest.fixture
def research(tmp_path, parse_once):
    return Folder(shutil.copytree(FIXTURES / "research", tmp_path / "research"))
