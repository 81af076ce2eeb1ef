"""The manual of findings. `mindnet explain`, SARIF and docs/findings.md all come from it."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

from mindnet.model.finding import DEFAULT_SEVERITIES


class Explanation(NamedTuple):
    code: str
    severity: str
    summary: str
    details: str
    # Small vaults, as path to text. The tests run both; `passing` holds only the files that differ.
    failing: dict[str, str]
    passing: dict[str, str]
    command: str = "check"


def explanations() -> dict[str, Explanation]:
    manual = tomllib.loads(files("mindnet.rules").joinpath("manual.toml").read_text(encoding="utf-8"))
    return {code: Explanation(code, severity, **manual[code]) for code, severity in DEFAULT_SEVERITIES.items()}
