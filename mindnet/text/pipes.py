"""How a write fails when the reader of a pipe has gone."""

import errno
import sys


def is_closed_pipe(problem: OSError) -> bool:
    return isinstance(problem, BrokenPipeError) or (sys.platform == "win32" and problem.errno == errno.EINVAL)
