"""Saves a report where the user asked, but never over something that mindnet did not write."""

import json
import os
import re
from pathlib import Path

from mindnet.files.text import reason
from mindnet.files.writer import write_file
from mindnet.model.errors import MindnetError

REPORT_PROPERTIES = "---\nstatus: system\ngenerator: mindnet report\n---\n"
CARD_PREFIX = "mindnet-"
# In a vault, only these are taken for earlier output without a look inside.
_OUTPUT_SUFFIXES = (".txt", ".json", ".sarif", ".dot", ".gv", ".graphml", ".mmd", ".log", ".out")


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
    suffix = path.suffix.lower()
    if suffix == ".md":
        return re.match(rb"---\r?\n(?:.+\n){0,20}?generator: mindnet report\r?\n", content) is not None
    if suffix == ".canvas":
        try:
            canvas = json.loads(content)
            return all(item["id"].startswith(CARD_PREFIX) for item in (*canvas["nodes"], *canvas.get("edges", ())))
        except (ValueError, LookupError, TypeError, AttributeError):
            return False
    if not path.is_relative_to(root):
        return True
    return suffix in _OUTPUT_SUFFIXES and not path.relative_to(root).parts[0].startswith((".obsidian", ".mindnet"))
