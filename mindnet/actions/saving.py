"""Saves a report where the user asked, but never over something that mindnet did not write."""

import json
import os
import re
from pathlib import Path

from mindnet.files.text import reason, with_lf
from mindnet.files.writer import write_file
from mindnet.model.errors import MindnetError

REPORT_PROPERTIES = "---\nstatus: system\ngenerator: mindnet report\n---\n"
CARD_PREFIX = "mindnet-"
# How each kind of output begins or ends.
_OUR_OUTPUT = re.compile(
    r"""\A(?:\{\s*"(?:schemaVersion|\$schema": "https://docs.oasis-open.org/sarif))"""
    r"|\A(?:digraph mindnet|flowchart LR\s+n0\[)"
    r"|\A(?:<\?xml[^>]*>\s*<graphml|::(?:error|warning|notice) |notice: |Whole: |Not whole: |No chain matches)"
    r"|\A.+:\d+:\d+: (?:error|warning|info) |\A[\d,]+ findings? accepted"
    r"|^Profile .+\nDictionary: |^[\d,]+ links?: [\d,]+ typed|^ *[\d,]+  in all$",
    re.MULTILINE,
)


def save_report(path: Path, text: str, root: Path) -> None:
    data = text.encode("utf-8", "backslashreplace")
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)  # Such as /dev/null, which must not be replaced.
            return
        old = path.read_bytes() if path.exists() else None
    except OSError as problem:
        raise MindnetError(f"--output {path} cannot be written: {reason(problem)}.") from problem
    if not path.parent.is_dir():
        raise MindnetError(f"--output {path} cannot be written: there is no folder {path.parent}. Create it first.")
    if old == data:
        return
    if old and not _is_replaceable(Path(os.path.realpath(path)), old, root):
        raise MindnetError(
            f"--output {path} holds something that mindnet did not write. Choose another name, or remove it."
        )
    write_file(path, data, replacing=old)


def _is_replaceable(path: Path, content: bytes, root: Path) -> bool:
    """Outside the vault, only notes and canvases are protected: there, `--output` means what it does everywhere."""
    suffix, text = path.suffix.lower(), with_lf(content.decode(errors="replace"))
    if suffix == ".md":
        return re.match(r"---\n(?:.+\n){0,20}?generator: mindnet report\n", text) is not None
    if suffix == ".canvas":
        try:
            canvas = json.loads(text)
            return all(item["id"].startswith(CARD_PREFIX) for key in ("nodes", "edges") for item in canvas.get(key, ()))
        except (ValueError, LookupError, TypeError, AttributeError):
            return False
    return not path.is_relative_to(root) or (not path.name.startswith(".mindnet") and bool(_OUR_OUTPUT.search(text)))
