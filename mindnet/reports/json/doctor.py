"""The JSON report of `doctor`."""

from mindnet.queries.doctor import Diagnosis
from mindnet.queries.vault_statistics import ranked
from mindnet.reports.json.serializers import Json, basis_json, versioned
from mindnet.reports.render_options import RenderOptions


def doctor_json(diagnosis: Diagnosis, _: RenderOptions) -> Json:
    statistics = diagnosis.statistics
    return versioned(
        rootReason=diagnosis.root_reason,
        **basis_json(diagnosis.basis),
        notes=diagnosis.notes,
        excludedNotes=diagnosis.excluded,
        notesByType=ranked(statistics.note_types),
        sectionsByType=ranked(statistics.section_types),
        collections=[
            {
                "folder": found.folder,
                "reason": found.reason,
                "records": found.records,
                "byStatus": ranked(found.statuses),
            }
            for found in diagnosis.collections
        ],
        logs=[
            {"file": log.path, "form": log.form, "entries": log.entries, "byStatus": ranked(log.statuses)}
            for log in diagnosis.logs
        ],
        unreadLogs=diagnosis.unread_logs,
        linksByDialect=ranked(statistics.dialects),
        unknownRelations=ranked(diagnosis.unknown_relations),
        ignoredKeys=list(diagnosis.ignored_keys),
        twoWayRoles=diagnosis.two_way_roles,
        unfitTemplates=diagnosis.unfit_templates,
        undeclaredTypes=diagnosis.undeclared_types,
        gaplessTemplates=diagnosis.gapless_templates,
        advice=[{"text": advice.text, "paste": "\n".join(advice.paste)} for advice in diagnosis.advice],
        notices=list(diagnosis.basis.notices),
    )
