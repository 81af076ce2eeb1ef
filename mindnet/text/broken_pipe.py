"""Recognizes the error that a write raises when the other end of a pipe is closed."""

import errno
import sys


def is_closed_pipe(problem: OSError) -> bool:
    return isinstance(problem, BrokenPipeError) or (sys.platform == "win32" and problem.errno == errno.EINVAL)
