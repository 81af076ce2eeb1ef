"""Opens a file in the user's editor."""

import os
import shlex
import subprocess
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.text.decoding import os_error_text

# These take the line as `+12`. Others would open a file of that name.
_WITH_LINE = ("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak")


def open_in_editor(file: Path, line: int) -> bool:
    """Opens the file in $VISUAL or $EDITOR, waits for the editor to exit, and returns whether the file changed."""
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    before = _content(file)
    try:
        program, *arguments = shlex.split(setting, posix=os.name != "nt")
        at_line = [f"+{line}"] if Path(program).stem in _WITH_LINE else []
        ended = subprocess.run([program.strip('"'), *arguments, *at_line, str(file.absolute())], check=False)
    except (OSError, ValueError) as problem:
        cause = os_error_text(problem) if isinstance(problem, OSError) else str(problem).lower()
        raise MindnetError(f"The editor {setting} did not start: {cause}. Name yours in EDITOR.") from problem
    has_changed = _content(file) != before
    # The next screen covers whatever the editor has printed.
    if ended.returncode and not has_changed:
        raise MindnetError(f"The editor {setting} ended with status {ended.returncode}, and the note is as it was.")
    return has_changed


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
