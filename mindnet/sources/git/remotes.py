"""What a repository is called on the sites that host it."""

import re
from pathlib import Path

from mindnet.sources.git.process import Git


def remote_names(top: Path) -> frozenset[str]:
    """The "owner/name" of each remote, in lower case. Empty if there is none, or if git cannot tell."""
    lines = (Git(top, {}).answer("config", "--get-regexp", r"^remote\..*\.url$") or "").lower().splitlines()
    addresses = (line.partition(" ")[2].rstrip("/").removesuffix(".git") for line in lines)
    return frozenset("/".join(re.split("[:/]", address)[-2:]) for address in addresses)
