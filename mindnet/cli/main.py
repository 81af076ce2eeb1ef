"""The entry point of the `mindnet` program: it sets up the process, and turns errors into exit codes."""

import gc
import os
import sys

from mindnet.cli.output import print_error, use_utf8
from mindnet.model.errors import MindnetError


def main(arguments: list[str]) -> int:
    """Runs a command line, and returns its exit code. Errors are printed, not raised."""
    if arguments == ["agent", "hook"]:
        from mindnet.cli.agent_hook import run_hook

        run_hook()
        return 0
    # Imported late, so that typer's many objects are made after `run` has tuned the garbage collector.
    from mindnet.cli.app import app

    try:
        app(arguments, prog_name="mindnet")
    except SystemExit as exit_request:
        return exit_request.code if isinstance(exit_request.code, int) else 2
    except KeyboardInterrupt:
        return 130
    except MindnetError as problem:
        print_error(str(problem))
    except Exception as problem:
        if os.environ.get("MINDNET_DEBUG"):
            raise
        cause = (
            str(problem)
            if isinstance(problem, OSError)
            else f"internal error: {problem!r}. MINDNET_DEBUG=1 shows where"
        )
        print_error(f"{cause}.")
    return 2


def run() -> None:
    """Runs the process's own command line, and exits."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # In a legacy locale, file names with accents would match no link. Only a new interpreter can change that.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A run makes millions of small objects and almost no garbage, so frequent collections would only cost time.
    gc.set_threshold(200_000)
    use_utf8()
    status = main(sys.argv[1:])
    # Skips the last collection at exit.
    gc.freeze()
    sys.exit(status)
