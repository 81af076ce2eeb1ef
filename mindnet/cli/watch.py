import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from mindnet.cli import options
from mindnet.cli.output import emit, print_error, write
from mindnet.engine.snapshot import RunOptions
from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.queries.check import chosen_codes
from mindnet.reports.renderers import Rendered
from mindnet.reports.text.lines import plain_text


def command(
    opener: options.VaultOptions,
    profile: options.ProfileOption = None,
    select: options.SelectOption = None,
    ignore: options.IgnoreOption = None,
    include_candidates: options.CandidatesOption = False,
    no_baseline: options.NoBaselineOption = False,
    replay: Annotated[bool, typer.Option("--replay", help="First send the findings that stand already.")] = False,
    poll: Annotated[bool, typer.Option("--poll", help="Look at the files every second, for network drives.")] = False,
    output_format: Annotated[
        Literal["text", "json"] | None,
        typer.Option("--format", help="The output format. Default: text in a terminal, else json."),
    ] = None,
    namespace: Annotated[str, typer.Option("--namespace", metavar="NAME", help="The topics' first level.")] = "mindnet",
    vault_id: Annotated[
        str | None, typer.Option("--id", metavar="NAME", help="The vault's id in events. Default: its folder's name.")
    ] = None,
    mqtt: Annotated[
        str | None,
        typer.Option(
            "--mqtt",
            metavar="URL",
            help="Also publish to this broker: mqtt[s]://[USER@]HOST[:PORT]. The password is MINDNET_MQTT_PASSWORD.",
        ),
    ] = None,
    authorities: Annotated[
        Path | None,
        typer.Option("--mqtt-ca", metavar="FILE", help="Trust these certificate authorities, and not the system's."),
    ] = None,
    answer: Annotated[
        bool, typer.Option("--answer", help="Answer requests: whoever can publish to the broker can read reports.")
    ] = False,
) -> None:
    """Tell what each save breaks or mends, until stopped.

    \b
    Examples:
      mindnet watch --profile decisioning
      mindnet watch --replay --format json
      mindnet watch --mqtt mqtt://localhost --answer
    """
    # Imported late: `mindnet --help` loads this module too, and needs neither watchdog nor paho.
    from mindnet import watch as watcher

    if mqtt is None and (answer or authorities):
        raise MindnetError(f"{'--answer' if answer else '--mqtt-ca'} needs a broker. Name it with --mqtt.")
    root = opener.root().path
    vault_id = nfc(root.name if vault_id is None else vault_id)
    if not vault_id.strip() or not namespace.strip():
        raise MindnetError(f"{'--namespace' if vault_id.strip() else '--id'} needs a name that is not empty.")
    asked = watcher.WatchOptions(
        run=RunOptions(profile, include_candidates, codes=chosen_codes(select or [], ignore or [])),
        use_baseline=not no_baseline,
        dictionary=opener.dictionary,
        namespace=nfc(namespace),
        vault_id=vault_id,
        replay=replay,
        poll=poll,
        broker=None if mqtt is None else watcher.read_broker(mqtt, authorities),
        answer=answer,
        as_json=output_format == "json" if output_format else not sys.stdout.isatty(),
        show=partial(_show, root),
        warn=print_error,
    )
    watcher.watch(root, opener.open, asked)


def _show(root: Path, events: Rendered) -> bool:
    if not sys.stdout.isatty():
        return write(events if isinstance(events, str) else plain_text(events))
    emit(events, root)
    return True
