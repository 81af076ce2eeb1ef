"""Renders findings as SARIF 2.1.0, for code scanning tools."""

import re
from hashlib import sha256
from urllib.parse import quote

from mindnet.model.finding import Finding
from mindnet.model.version import VERSION
from mindnet.queries.check import CheckResult
from mindnet.reports.json.serializers import Json
from mindnet.reports.render_options import RenderOptions
from mindnet.rules.registry import RULES

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _sarif_text(text: str) -> Json:
    """Returns a SARIF message, escaping the brackets and braces that would start a link or a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))}


def check_sarif(checked: CheckResult, options: RenderOptions) -> Json:
    def location(file: str, line: int, column: int) -> Json:
        uri = quote(options.from_repository(file), errors="surrogateescape")
        return {
            "physicalLocation": {
                "artifactLocation": {"uri": uri},
                "region": {"startLine": line, "startColumn": column + 1},
            }
        }

    def related(finding: Finding) -> list[Json]:
        places = [location(*place) for place in finding.related]
        places += [location(*place) | {"message": _sarif_text(text)} for place, text in finding.pointers]
        return [{"id": number, **place} for number, place in enumerate(places)]

    codes = sorted({finding.code for finding in checked.findings})
    rules = [
        {
            "id": code,
            "shortDescription": {"text": RULES[code].summary},
            "fullDescription": {"text": RULES[code].details},
            "help": {"text": f"mindnet explain {code}", "markdown": RULES[code].details},
            "defaultConfiguration": {"level": _SARIF_LEVELS[RULES[code].severity]},
        }
        for code in codes
    ]
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": codes.index(finding.code),
            "level": _SARIF_LEVELS[finding.severity],
            "message": _sarif_text(finding.message),
            "locations": [location(finding.file, finding.line, finding.column)],
            "relatedLocations": related(finding),
            "partialFingerprints": {
                "mindnetKey/v1": sha256("\0".join((finding.code, *finding.about)).encode(errors="replace")).hexdigest()
            },
        }
        for finding in checked.findings
    ]
    notices = [{"level": "note", "message": _sarif_text(notice)} for notice in checked.basis.notices]
    run = {
        "tool": {"driver": {"name": "mindnet", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolConfigurationNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
