"""The text report of `doctor`: statistics of the vault, then advice."""

from collections import Counter

from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.wording import clipped, counted, quoted, some
from mindnet.queries.doctor import Diagnosis
from mindnet.queries.vault_statistics import ranked
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, verbatim
from mindnet.reports.text.shared_lines import basis_lines

_NO_EDGE = {
    "tentative": "Imported and not yet accepted, so candidates",
    "gone": "With an id that no note holds",
    "shared": "With an id that several notes hold",
}


def _tally(counts: Counter[str]) -> str:
    return some([f"{clipped(name, 40)} {count:,}" for name, count in ranked(counts).items()], 20)


def _statuses(counts: Counter[str], total: int) -> dict[str, str]:
    without = total - counts.total()
    return {"By status": _tally(counts), "Without a status": f"{without:,}" if without else ""}


def _facts(title: str, facts: dict[str, str]) -> list[Line]:
    rows = [line(Styled(f"{name}: ", "cyan"), text, lead="  ") for name, text in facts.items() if text]
    return [*heading(title), *rows] if rows else []


def doctor_lines(diagnosis: Diagnosis, _: RenderOptions) -> list[Line]:
    statistics, attachments = diagnosis.statistics, counted(diagnosis.attachments, "attachment")
    typed = Counter({name: count for name, count in statistics.note_types.items() if name != UNKNOWN_TYPE})
    known = statistics.edge_types - diagnosis.unknown_relations
    lines = [line(Styled(f"Vault {diagnosis.root}", "bold"), dim(f" ({diagnosis.root_reason})"))]
    lines += _facts(
        f"{counted(diagnosis.notes, 'note')}, besides {diagnosis.excluded:,} excluded and {attachments}",
        {
            "By type": _tally(typed),
            "Without a type": f"{statistics.note_types[UNKNOWN_TYPE]:,}",
            "Sections that are nodes": _tally(statistics.section_types),
            "Faults (see mindnet check)": _tally(diagnosis.faults),
        },
    )
    for found in diagnosis.collections:
        lines += _facts(
            f"{counted(found.records, 'decision record')} in {'the root' if found.folder == '.' else found.folder}",
            {"A collection, since": found.reason, **_statuses(found.statuses, found.records)},
        )
    for log in diagnosis.logs:
        faults = {"Malformed lines (see mindnet check)": f"{log.faults:,}" if log.faults else ""}
        others = {"Headings that are no entries": some([quoted(heading) for heading in log.other_headings], 3)}
        lines += _facts(
            f"{counted(log.entries, 'entry', 'entries')} in the decision log {log.path}",
            {"Read from": log.form, **_statuses(log.statuses, log.entries), **others, **faults},
        )
    lines += _facts("Decision logs without entries", {"Not read": some(diagnosis.unread_logs, 20)})
    unresolved = counted(statistics.unresolved, "leads", "lead")
    lines += _facts(
        f"{counted(statistics.dialects.total(), 'link')}, of which {unresolved} nowhere",
        {
            "By dialect": _tally(statistics.dialects),
            "In the vocabulary": _tally(known),
            "Outside the vocabulary": _tally(diagnosis.unknown_relations),
            "Unwritten, and linked from the most notes": ", ".join(
                f"{clipped(name, 40)} {count:,}" for name, count in diagnosis.unwritten
            ),
        },
    )
    if (relations := diagnosis.relations) is not None:
        lines += _facts(
            f"Discourse Graphs plugin, with {counted(relations.total(), 'relation')}",
            {"Read as edges": f"{relations['joined']:,}"}
            | {text: f"{relations[key]:,}" for key, text in _NO_EDGE.items() if relations[key]},
        )
    lines += _facts(
        "Dictionary",
        {
            "Roles that list both directions, so that an edge fits either way round": ", ".join(
                diagnosis.two_way_roles
            ),
            "Types that templates ask for, but the vocabulary lacks": ", ".join(diagnosis.undeclared_types),
            "Templates that no node's type fits": ", ".join(diagnosis.unfit_templates),
            **{
                f"Can never raise a gap under {name}": ", ".join(found)
                for name, found in diagnosis.gapless_templates.items()
                if diagnosis.has_own_templates
            },
            "Ignored keys": " ".join(diagnosis.ignored_keys),
        },
    )
    lines += heading("What to do next")
    for advice in diagnosis.advice:
        lines += [line(advice.text, lead="• "), *(verbatim(row, "green") for row in advice.paste), BLANK]
    return [*lines, *basis_lines(diagnosis.basis)]
