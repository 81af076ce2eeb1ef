"""The JSON reports of `show`."""

from mindnet.queries.show import Cited, Described, Quoted, Reason, ShownFile, ShownNode
from mindnet.reports.json.impact import cited_by_json, dependant_json
from mindnet.reports.json.serializers import Json, support_json, versioned
from mindnet.reports.render_options import RenderOptions


def shown_node_json(shown: ShownNode, _: RenderOptions) -> Json:
    own = shown.described
    return versioned(
        **_described(own),
        file=own.node.file,
        line=own.node.line,
        sound=shown.is_sound,
        summary=shown.summary,
        context=shown.context,
        statusText=shown.status_text,
        reasons=list(map(_reason, shown.reasons)),
        **({"otherReasons": shown.other_reasons} if shown.other_reasons else {}),
        dependants=list(map(dependant_json, shown.dependants)),
        supersedes=_ids(shown.supersedes),
        supersededBy=_ids(shown.superseded_by),
        holdsNow=list(map(_quoted, shown.holds_now)),
        amends=_ids(shown.amends),
        amendedBy=_ids(shown.amended_by),
        citedBy=cited_by_json(shown.cited_by),
        cites=list(map(_cited, shown.cites)),
        **({"notices": list(shown.notices)} if shown.notices else {}),
    )


def shown_file_json(shown: ShownFile, _: RenderOptions) -> Json:
    notices = {"notices": list(shown.notices)} if shown.notices else {}
    return versioned(file=shown.file, cites=list(map(_cited, shown.cites)), **notices)


def _ids(nodes: list[Described]) -> list[str]:
    return [described.node.id for described in nodes]


def _described(described: Described) -> Json:
    node, title, status, date, *_ = described
    return {"node": node.id, "title": title, "status": status, "date": date, "fallen": described.has_fallen}


def _quoted(quoted: Quoted) -> Json:
    return _described(quoted.described) | {"summary": quoted.summary}


def _reason(reason: Reason) -> Json:
    return (
        _described(reason.described) | {"state": reason.state} | support_json(reason.support.hops, reason.support.via)
    )


def _cited(cited: Cited) -> Json:
    return {
        "line": cited.citation.line,
        **_quoted(cited.quoted),
        "supersededBy": [node.id for node in cited.superseded_by],
        "holdsNow": list(map(_quoted, cited.holds_now)),
    }
