"""`mindnet check --write-baseline`: records today's findings, so that later checks report only new ones."""

import json
from collections.abc import Callable

from mindnet.engine.baseline import BASELINE_FILE, BASELINE_VERSION, BaselineEntry, read_baseline
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.queries.check import CheckOptions, CheckResult, check_vault
from mindnet.sources.source import Source
from mindnet.text.decoding import Unreadable
from mindnet.writers.atomic_write import write_file


def accept_findings(snapshot: Snapshot, options: CheckOptions) -> CheckResult:
    """Runs the check, writes its findings into the baseline, and returns the result without them."""
    vault, checked = snapshot.vault, check_vault(snapshot, options._replace(use_baseline=False))
    chosen = set(checked.paths)

    def was_checked(entry: BaselineEntry) -> bool:
        if entry.code not in checked.codes:
            return False
        if vault.has_note(entry.file):
            return entry.file in chosen or vault.is_excluded(entry.file)
        is_in_code = entry.code == "cites_fallen" and vault.source.is_file(entry.file)
        return not is_in_code or (checked.code is not None and checked.code.covers(entry.file))

    _write_baseline(vault.source, checked.findings, was_checked)
    totals = checked.totals and checked.totals._replace(counts=[], total=0)
    return checked._replace(findings=[], in_baseline=len(checked.findings), totals=totals)


def _write_baseline(source: Source, findings: list[Finding], was_checked: Callable[[BaselineEntry], bool]) -> None:
    """Writes the baseline with one entry per line, for readable diffs. Entries that this run did not check stay."""
    try:
        old = source.read(BASELINE_FILE) if source.is_file(BASELINE_FILE) else None
    except Unreadable as problem:
        raise MindnetError(f"{BASELINE_FILE}: cannot be read: {problem}.") from problem
    found = {finding.key for finding in findings}
    entries = [
        entry for entry in read_baseline(source) if not was_checked(entry) and (entry.code, entry.about) not in found
    ]
    entries += [BaselineEntry(finding.file, finding.code, finding.about) for finding in findings]
    rows = ",".join(f"\n    {json.dumps(entry._asdict(), ensure_ascii=False)}" for entry in sorted(entries))
    new = f'{{\n  "schemaVersion": {BASELINE_VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode(
        errors="backslashreplace"
    )
    if new != old:
        write_file(source.file_of(BASELINE_FILE), new, replacing=old, inside=source.root)
