"""Runs the program given with `--synthesize`, with the dossier as its prompt, and returns its answer."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from mindnet.council.build_dossier import Dossier
from mindnet.model.errors import MindnetError, Option
from mindnet.model.wording import clipped, counted
from mindnet.text.decoding import os_error_text, with_lf

_MOST_BYTES = 1_000_000
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_TASK = (
    "Write a short synthesis of this research in plain prose: what the follow-ups found, where they agree, where they"
    " conflict, and what is still open. Use only the dossier and the notes."
)


class SynthesisFailed(MindnetError):
    """The program could not start, failed, timed out, or gave no usable answer."""


def prompt_for(dossier: Dossier, dossier_text: str) -> str:
    notes = (f"=== Note: {found.follow_up.node.file} ===\n{found.text.strip()}" for found in dossier.contributions)
    # The task comes again at the end, where small models look for it.
    return "\n\n".join([_TASK, f"=== Dossier ===\n{dossier_text.strip()}", *notes, f"=== Task ===\n{_TASK}"]) + "\n"


def synthesize(command: str, prompt: str, seconds: int) -> str:
    try:
        if sys.platform == "win32":
            words = [word.strip('"') for word in shlex.split(command, posix=False)]
        else:
            words = shlex.split(command)
    except ValueError as problem:
        raise SynthesisFailed(f"the command cannot be split into words: {str(problem).lower()}") from problem
    if not words:
        raise SynthesisFailed("the command is empty")
    # Unlike pipes, temporary files cannot deadlock if the program ignores its input or writes without end.
    with TemporaryFile() as question, TemporaryFile() as answer, TemporaryFile() as errors:
        question.write(prompt.encode(errors="replace"))
        question.seek(0)
        try:
            process = subprocess.Popen(words, stdin=question, stdout=answer, stderr=errors, start_new_session=True)
        except OSError as problem:
            raise SynthesisFailed(f"{words[0]} cannot be started: {os_error_text(problem)}") from problem
        try:
            _wait(process, seconds, answer)
        finally:
            _stop(process)
        if process.returncode:
            last_line = _text_of(errors).rpartition("\n")[2]
            raise SynthesisFailed(
                f"{words[0]} exited with {process.returncode}" + (f": {clipped(last_line, 300)}" if last_line else "")
            )
        if text := _text_of(answer):
            return text
    raise SynthesisFailed(f"{words[0]} printed nothing")


def _wait(process: subprocess.Popen[bytes], seconds: int, answer: IO[bytes]) -> None:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if os.fstat(answer.fileno()).st_size > _MOST_BYTES:
            raise SynthesisFailed(f"the answer is longer than {_MOST_BYTES:,} bytes")
        if process.returncode is not None:
            return
        if time.monotonic() > deadline:
            raise SynthesisFailed(
                f"there was no answer within {counted(seconds, 'second')} (see ", Option("timeout"), ")"
            )


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kills the process and its children, if it is still running."""
    if process.returncode is None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _text_of(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _MOST_BYTES))
    return _TERMINAL_CODES.sub("", with_lf(file.read().decode(errors="replace"))).strip()
