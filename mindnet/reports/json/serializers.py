"""Converts nodes, edges, chains and findings to JSON. The field names are a public API, listed in docs/json.md."""

import json
import re
from typing import TYPE_CHECKING, Any, TypeAlias

from mindnet.chains.match_edge_locations import Chain
from mindnet.model.dictionary import Provenance
from mindnet.model.finding import Doubt, Finding, Place, Repair
from mindnet.model.graph import Edge, Node, Statement
from mindnet.model.version import SCHEMA_VERSION
from mindnet.reports.control_characters import UNPRINTABLE_ABOVE_SPACE
from mindnet.vault.config.report_provenance import ReportBasis

if TYPE_CHECKING:
    # An inspection has no filter, and should not pay for loading its parser.
    from mindnet.queries.where_filter import Filter

Json: TypeAlias = dict[str, Any]
# What `json` leaves as it is, but a terminal would act on or UTF-8 cannot hold.
_TO_ESCAPE = re.compile(f"[{UNPRINTABLE_ABOVE_SPACE}]")


def dumps(data: object, indent: int | None = 2) -> str:
    text = json.dumps(data, indent=indent, ensure_ascii=False)
    return _TO_ESCAPE.sub(lambda found: f"\\u{ord(found.group()):04x}", text) + "\n"


def versioned(**fields: object) -> Json:
    return {"schemaVersion": SCHEMA_VERSION, **fields}


def sources_json(sources: dict[str, Provenance]) -> Json:
    return {
        kind: {"source": source.name, "origin": source.origin, "sha256": source.sha256}
        for kind, source in sources.items()
    }


def basis_json(basis: ReportBasis) -> Json:
    profile = basis.profile
    used: Json = {"name": profile.name, "resolvedFrom": profile.resolved_from}
    if profile.values is not None:
        used["profileConfig"] = {key: value for key, value in profile.values._asdict().items() if value is not None}
    return {"templateMatchingProfileUsed": used, "dictionary": sources_json(basis.sources)}


def node_json(node: Node) -> Json:
    return {"node": node.id, "type": node.type, "file": node.file, "line": node.line}


def statement_json(statement: Statement) -> Json:
    return {
        "file": statement.file,
        "line": statement.line,
        "heading": statement.heading,
        "scope": statement.scope,
        "writtenType": statement.spelled,
        "writtenTarget": statement.written,
    }


def edge_json(edge: Edge) -> Json:
    return {
        "from": edge.source,
        "type": edge.type,
        "to": edge.target,
        "evidence": list(map(statement_json, edge.statements)),
    }


def via_json(via: tuple[Node, ...]) -> Json:
    return {"via": [node.id for node in via]} if via else {}


def chain_json(chain: Chain) -> Json:
    match, slots = chain.match, chain.match.template.slots
    return {
        "templateName": match.template.name,
        "score": match.score,
        "slotsFilled": len(match.filled),
        "whole": match.is_whole,
        "slotAssignments": {slot.id: node_json(node) for slot, node in zip(slots, match.nodes, strict=True) if node},
        "missingSlots": [slot.id for slot, node in zip(slots, match.nodes, strict=True) if node is None],
        **({"excusedSlots": [slots[number].id for number in excused]} if (excused := match.excused()) else {}),
        "links": [
            {
                "from": slots[hop.link.source].id,
                "to": slots[hop.link.target].id,
                "satisfied": hop.satisfied,
                "evidence": list(map(statement_json, hop.statements)) if hop.satisfied else [],
                **via_json(hop.via if hop.satisfied else ()),
            }
            for hop in chain.hops
        ],
        **via_json(chain.via),
        "requiredLinks": {"value": chain.required_links.value, "from": chain.required_links.origin},
        "exhaustive": match.exhaustive,
    }


def repair_json(repair: Repair) -> Json:
    return {
        "kind": repair.kind,
        "reason": repair.reason,
        "evidence": place_json(repair.evidence),
        "into": node_json(repair.edge.source),
        "aboveLine": repair.edge.above,
        "paste": repair.edge.text,
    }


def place_json(place: Place) -> Json:
    return {"file": place.file, "line": place.line}


def support_json(hops: tuple[Place, ...], via: tuple[Node, ...]) -> Json:
    """Returns the fields that give the file and line of a dependency, and any transit notes on its way."""
    return {
        "evidence": place_json(hops[-1]),
        **via_json(via),
        **({"hops": list(map(place_json, hops))} if via else {}),
    }


def doubt_json(doubt: Doubt) -> Json:
    causes = [
        {"kind": kind, "by": by.id if by else None, "evidence": place_json(place)} for kind, place, by in doubt.causes
    ]
    return node_json(doubt.node) | {
        "state": doubt.state,
        "status": doubt.node.inactive,
        "causes": causes,
        "moreCauses": doubt.more_causes,
        "successors": [node.id for node in doubt.successors],
    }


def finding_json(finding: Finding) -> Json:
    data: Json = {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "evidence": {"file": finding.file, "line": finding.line, "column": finding.column + 1},
    }
    if len(finding.related) > 1:
        data["related"] = list(map(place_json, finding.related))
    if finding.template:
        data["templateName"] = finding.template
    if gap := finding.gap:
        data |= {"from": gap.link[0], "to": gap.link[1]} if gap.link else {"slot": gap.slot, "question": gap.question}
        data["nextTo"] = [node.id for node in gap.beside]
    if reliance := finding.reliance:
        data |= {
            "node": reliance.node.id,
            "premise": doubt_json(reliance.premise),
            "edge": support_json(reliance.hops, reliance.via),
            "standing": [node.id for node in reliance.valid_premises],
            "dependants": reliance.dependants,
            "moreDependants": reliance.has_more_dependants,
        }
    if finding.repairs:
        data["repairs"] = list(map(repair_json, finding.repairs))
    if finding.withheld:
        data["reason"] = finding.withheld
    return data


def filter_json(where: "Filter | None") -> Json:
    return {"today": where.today.isoformat()} if where and where.today else {}
