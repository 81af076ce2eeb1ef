"""The agenda of `review`, which is the list of questions that it would ask, as JSON."""

from mindnet.model.wording import capitalised
from mindnet.queries.review.agenda import Agenda, AgendaItem
from mindnet.reports.json.serializers import Json, finding_json, node_json, versioned
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.agenda import message_of


def agenda_json(agenda: Agenda, _: RenderOptions) -> Json:
    today = agenda.options.today

    def item_json(item: AgendaItem) -> Json:
        dates = [{"field": due.field, "date": due.day.isoformat()} for due in item.dates]
        details = {"finding": finding_json(item.finding)} if item.finding else {"dates": dates}
        return {"kind": item.kind, **node_json(item.node), "message": message_of(item, today), **details}

    proposals = [
        {"todo": capitalised(setting.title), "notes": len(proposal.notes), "settings": "\n".join(setting.lines)}
        for proposal in agenda.proposals
        for setting in proposal.settings
    ]
    items = list(map(item_json, agenda.items))
    return versioned(today=today.isoformat(), items=items, proposals=proposals, notices=list(agenda.notices))
