"""`mindnet check`: runs the rules on some or all notes, and leaves out what the baseline or a git ref already has."""

from typing import NamedTuple

from mindnet.engine.baseline import not_accepted, read_baseline, with_keys
from mindnet.engine.merge_findings import merge_findings
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.model.errors import MindnetError, Option
from mindnet.model.finding import OFF, Finding
from mindnet.model.wording import either
from mindnet.queries.check_code import CodeCheck
from mindnet.queries.collapse_findings import UnconnectedType, has_only_records, unconnected_types
from mindnet.queries.count_by import Totals, count_by
from mindnet.queries.where_filter import Filter, notes_where
from mindnet.rules.registry import RULES, checks_chains, known_code
from mindnet.vault.config.report_provenance import ReportBasis
from mindnet.vault.find_note import places_under, refuse_other_formats


class CheckOptions(NamedTuple):
    paths: list[str]
    select: list[str]
    ignore: list[str]
    profile: str | None = None
    where: Filter | None = None
    count_by: str | None = None
    include_candidates: bool = False
    use_baseline: bool = True
    # A git ref, whose findings are left out.
    since: str | None = None
    staged: bool = False
    # Whether to look for citations in the files that are no notes. A filter, which tests notes, rules that out too.
    with_code: bool = True


class SinceRef(NamedTuple):
    """The git ref of `check --since`, and the commit that it resolved to."""

    ref: str
    # None before the first commit.
    commit: str | None
    # How many findings were left out.
    earlier: int


class CheckResult(NamedTuple):
    basis: ReportBasis
    paths: list[str]
    codes: frozenset[str]
    findings: list[Finding]
    withheld: int
    silenced: int
    in_baseline: int
    totals: Totals | None
    where: Filter | None
    since: SinceRef | None = None
    staged: bool = False
    # False if chains were to be checked, but no template applies to any of these notes.
    has_chains: bool = True
    # The check of the files that are no notes. None if it was turned off.
    code: CodeCheck | None = None
    # Whether templates applied only to decision records, so that the profile had no effect.
    has_only_records: bool = False
    unconnected: tuple[UnconnectedType, ...] = ()


def check_vault(snapshot: Snapshot, options: CheckOptions) -> CheckResult:
    codes = chosen_codes(options.select, options.ignore)
    snapshot = snapshot.with_options(RunOptions(options.profile, options.include_candidates, codes=codes))
    change = None
    if options.staged or options.since is not None:
        from mindnet.queries.check_since import RefComparison

        change = RefComparison(snapshot, options.since, staged=options.staged)
        snapshot = change.after
    vault, basis = snapshot.vault, snapshot.basis
    if options.where:
        basis = basis._replace(notices=(*basis.notices, *options.where.notices))
    wants_code = options.with_code and not options.where and "cites_fallen" in codes
    code = CodeCheck(snapshot, options.paths) if wants_code else None
    named = code.notes() if code else places_under(vault, options.paths)
    paths = notes_where(snapshot.graph, named.paths, options.where)
    if not options.paths:
        refuse_other_formats(vault)
    baseline = read_baseline(vault.source) if options.use_baseline else []
    # Ask for the results once: a search that hit its step limit is not cached, and would run again.
    by_path = snapshot.examined(paths)
    examined, is_whole_vault = by_path.values(), len(paths) == len(vault.notes.included_paths)
    reported, withheld, silenced = merge_findings(by_path, snapshot.codes, is_whole_vault=is_whole_vault)
    reported = list(filter(named.holds, reported)) if named.lines else reported
    in_notes, in_code = reported, code.findings() if code else []
    silenced += len({finding.key for finding in in_code if finding.severity == OFF})
    in_code = [finding for finding in in_code if finding.severity != OFF]
    reported = _joined(in_notes, in_code)
    new, since = not_accepted(reported, baseline), None
    if change and change.commit and change.before:
        raised = _joined(change.raised_among(in_notes), code.new_among(in_code, change.before) if code else [])
        since = SinceRef(*change.commit, len(reported) - len(raised))
        # A finding may be both in the baseline and at the ref. Count it only for the ref.
        reported, new = raised, with_keys(raised, (finding.key for finding in new))
        basis = basis._replace(notices=(*basis.notices, *(n for n in change.notices if n not in basis.notices)))
    totals = count_by(snapshot.graph, new, options.count_by, options.where) if options.count_by else None
    accepted = len(reported) - len(new)
    names_a_chain = any(finding.template for finding in reported)
    has_chains = names_a_chain or not checks_chains(codes) or any(note.is_asked for note in examined)
    counts = (withheld, silenced, accepted)
    return CheckResult(
        *(basis, paths, codes, new, *counts, totals, options.where, since, options.staged, has_chains, code),
        has_only_records=not (names_a_chain or withheld) and has_only_records(examined),
        unconnected=unconnected_types(examined, new) if checks_chains(codes) else (),
    )


def _joined(in_notes: list[Finding], in_code: list[Finding]) -> list[Finding]:
    return sorted([*in_notes, *in_code], key=lambda finding: finding.order) if in_code else in_notes


def chosen_codes(select: list[str], ignore: list[str]) -> frozenset[str]:
    codes = (_codes(select, Option("select")) or frozenset(RULES)) - _codes(ignore, Option("ignore"))
    if select and codes and all(RULES[code].only_in == "inspect-chains" for code in codes):
        raise MindnetError(Option("select"), f": only inspect-chains raises {either(sorted(codes))}.")
    return codes


def _codes(given: list[str], option: Option) -> frozenset[str]:
    try:
        return frozenset(known_code(code) for text in given for code in text.split(",") if code.strip())
    except MindnetError as problem:
        raise MindnetError(option, ": ", *problem.parts) from problem
