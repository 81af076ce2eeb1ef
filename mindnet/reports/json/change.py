"""The JSON report of `new`, `link`, `mark` and `mv`."""

from mindnet.edits.note_in_memory import Draft
from mindnet.queries.change_effects import ChangeResult
from mindnet.reports.json.impact import impact_fields
from mindnet.reports.json.serializers import Json, finding_json, versioned
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.change import action_of, diff_rows


def change_json(result: ChangeResult, _: RenderOptions) -> Json:
    return versioned(
        change=result.change.title,
        dryRun=result.is_dry_run,
        files=list(map(_file, result.drafts)),
        findings={"raised": list(map(finding_json, result.raised)), "cleared": list(map(finding_json, result.cleared))},
        **({"impact": list(map(impact_fields, result.impacts))} if result.impacts else {}),
        notices=list(result.change.notices),
    )


def _file(draft: Draft) -> Json:
    return {
        "file": draft.moves_to or draft.path,
        "action": action_of(draft),
        **({"from": draft.path} if draft.moves_to else {}),
        "diff": "".join(f"{row}\n" for row in diff_rows(draft)),
    }
