"""Shares the results of pure functions between runs of mindnet, which thousands of tests would compute again.

A process that a test starts runs without them, except for the language server that many tests share.
"""

from functools import cache

import typer.main

from mindnet.cli import app
from mindnet.index.store import pack, unpack
from mindnet.notes import reader as note_reader
from mindnet.records import log_reader
from mindnet.records import reader as record_reader
from mindnet.vault.config import dictionary_files, load_config


def _remembered(function, key=lambda text, *_: text):
    """Like `cache`, for arguments that have no hash. `key` only narrows the search for equal ones."""
    calls = {}

    def remembered(*arguments):
        earlier = calls.setdefault(key(*arguments), [])
        for known, packed in earlier:
            if known == arguments:
                # A copy, so that nothing passes from one run to the next.
                return unpack(packed)
        result = function(*arguments)
        earlier.append((arguments, pack(result)))
        return result

    return remembered


_PARSERS = [
    (module, name, _remembered(getattr(module, name)))
    for module, name in ((note_reader, "parse_note"), (record_reader, "read_record"), (log_reader, "read_log"))
]


def share_parsed_texts(patch):
    """`patch` is `setattr`, or that of a `monkeypatch`."""
    for module, name, parser in _PARSERS:
        patch(module, name, parser)


def share_set_up(patch):
    """What a run builds before it looks at a note: its commands and its dictionary."""
    _share_commands(patch)
    patch(dictionary_files, "builtin_file", cache(dictionary_files.builtin_file))
    parse = _remembered(load_config.parse_dictionary, key=lambda files: tuple(files.chosen.values()))
    patch(load_config, "parse_dictionary", parse)


def _share_commands(patch):
    get_command, commands = app._LazyGroup.get_command, {}

    def command(group, context, name):
        if name not in commands:
            commands[name] = get_command(group, context, name)
        return commands[name]

    patch(app._LazyGroup, "get_command", command)
    patch(typer.main, "get_command", cache(typer.main.get_command))
