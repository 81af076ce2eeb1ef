"""All that is offered for a finding, the likeliest first."""

from datetime import date

from mindnet.model.finding import Finding
from mindnet.rules.spans import Spans
from mindnet.writers.code_actions.creating import creation_offer
from mindnet.writers.code_actions.edges import Edges
from mindnet.writers.code_actions.fixes import Fixes
from mindnet.writers.code_actions.ignoring import ignore_offer, removal_offer
from mindnet.writers.code_actions.offer import Offer


class Offers:
    """For the findings of one note."""

    def __init__(self, spans: Spans, path: str, today: date) -> None:
        self._spans, self._today = spans, today
        self._edges, self.fixes = Edges(spans, path), Fixes(spans, path)

    def remedies(self, finding: Finding) -> list[Offer]:
        if finding.code == "unused_ignore":
            return list(filter(None, [removal_offer(self._spans, finding)]))
        creation = creation_offer(self._spans, finding, self._today)
        return list(filter(None, [*self.fixes.offers(finding), *self._edges.offers(finding), creation]))

    def ignore(self, finding: Finding) -> Offer | None:
        return None if finding.code == "unused_ignore" else ignore_offer(self._spans, finding)
