"""The real programs that tests run. The first use installs conda-forge's build into the virtual environment."""

import asyncio
import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from filelock import FileLock

_MOSQUITTO, _NEOVIM = "mosquitto 2.*", "nvim 0.12.*"
# Firefox's package does not declare the libraries that it loads, even when headless.
_FIREFOX = "firefox, geckodriver, gtk3, alsa-lib"
_PACKAGES = {
    "geckodriver": _FIREFOX,
    "jq": "jq 1.*",
    "mosquitto": _MOSQUITTO,
    "mosquitto_passwd": _MOSQUITTO,
    "mosquitto_pub": _MOSQUITTO,
    "mosquitto_rr": _MOSQUITTO,
    "mosquitto_sub": _MOSQUITTO,
    "nvim": _NEOVIM,
}
_FOLDER = Path(sys.prefix, "programs")
# A test that uses one of these fixtures gets the mark `conda` by itself.
FIXTURES = {"broker_with"}
# Whether the running test has that mark.
allowed = False


def program(name):
    """The program's path. A test that cannot have it fails, and never skips."""
    if not allowed:
        pytest.fail(f"Mark this test with pytest.mark.conda, since it runs {name}.", pytrace=False)
    package = _PACKAGES[name]
    prefix = _FOLDER / re.sub(r"\W+", "-", package).strip("-")
    if problem := _install(package, prefix):
        pytest.fail(f"{package} could not be installed from conda-forge into {prefix}: {problem}", pytrace=False)
    found = shutil.which(name, path=os.pathsep.join(str(prefix / folder) for folder in ("bin", "sbin")))
    return found or pytest.fail(f"{prefix} holds no {name}. Remove the folder, and run the tests again.", pytrace=False)


@cache
def _install(package, prefix):
    """Returns what went wrong, so that a run tries only once."""
    finished = prefix / "installed"
    try:
        # Tests run in several processes.
        with FileLock(f"{prefix}.lock"), TemporaryDirectory() as downloads:
            if not finished.exists():
                asyncio.run(_download(package, prefix, Path(downloads)))
                finished.touch()
    except Exception as problem:  # rattler's errors have no common base.
        return str(problem) or repr(problem)
    return None


async def _download(package, prefix, downloads):
    from rattler import Gateway, VirtualPackage, install, solve

    specs = package.split(", ")
    records = await solve(["conda-forge"], specs, Gateway(downloads), virtual_packages=VirtualPackage.detect())
    await install(records, prefix, downloads, execute_link_scripts=False, show_progress=False)
