"""Whatever a file holds, the answer is a result or a refusal that names the file, never an internal error."""

import json
import random

import pytest
from effort import effort
from ruamel.yaml import YAML
from support import PROJECT, note

ODD_TEXTS = [
    *("", " ", "\0", "~\0", "a\0b", "\ud800", "~\ud800", "x" * 300, "a\nb", ".", "..", "/", "!", "~", "*", "[z-a]"),
    *("/(/", "/a{99999999999999999999}/", "/(?<1>a)/", "[\\]", "[!-]", "[a-]", "[[A]]", "[[#]]", "²", "٣", "İ", "any"),
]
ODD_VALUES = [*ODD_TEXTS, None, True, 0, -1, 10**30, 1e999, float("nan"), [], {}, [[]], [None], {"": {}}]
ODD_SYNTAX = [*"[]{}:,-?|>&*!%#\"'\t\n\\\0\x85", "<<: ", "&a ", "*a", "!!", "\n---\n", '"\\U99999999"', "9" * 5000]
RULE = {"types": ["a"], "tags": ["t"], "folders": ["f"], "properties": {"p": "v"}, "headings": {"any": "H"}}
PATHS = dict.fromkeys(("chainTemplatesPath", "chainRolesPath", "edgeVocabularyPath", "graphSchemaPath"), "none")
PLUGIN = {"templateMatchingProfile": "discovery", **PATHS}
LISTS = {"exclude": ["x", "!y"], "inactiveStatuses": ["s"], "finalStatuses": ["s"]}
SOUND = {
    ".mindnet.yaml": PLUGIN | LISTS | {"nodeTypes": {"decision": RULE}, "severities": {"missing_edges": "off"}},
    ".obsidian/plugins/mindnet/data.json": PLUGIN,
    ".obsidian/app.json": {"userIgnoreFilters": ["x", "/y/", "z"]},
    ".obsidian/templates.json": {"folder": "T"},
    "dictionary/chain_roles.yaml": YAML(typ="safe").load(PROJECT / "dictionary/chain_roles.yaml"),
    "dictionary/chain_templates.yaml": {
        "defaults": {"profiles": {"discovery": {"required_links": False, "min_score_for_gap_findings": 1}}},
        "templates": [
            {
                "name": "t",
                "required_for": ["decision"],
                "slots": [{"id": "p", "allowed_node_types": ["insight"]}, {"id": "q"}],
                "links": [{"from": "p", "to": "q", "allowed_edge_roles": ["causal"]}],
            }
        ],
    },
    "A.md": {"type": "insight", "causes": ["[[B]]"], "in": {"up": "[[B]]"}}
    | dict.fromkeys(("tags", "aliases", "title", "id", "status", "mindnet_ignore"), "x"),
}
COMMANDS = [("check",), ("inspect-chains", "A", "--format", "json"), ("doctor",), ("config",)]
ROUNDS = effort(15, 30)


def changed(value, rng):
    """With one value or key replaced, mostly a deep one, so that the reader gets that far."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    if isinstance(value, list):
        at = rng.randrange(len(value))
        return [*value[:at], changed(value[at], rng), *value[at + 1 :]]
    key = rng.choice(list(value))
    return value | ({rng.choice(ODD_TEXTS): value[key]} if rng.random() < 0.1 else {key: changed(value[key], rng)})


@pytest.mark.parametrize("path", ["~\0", "~\ud800", "a\0b", "x" * 300])
def test_a_path_that_no_file_can_have_is_a_missing_file(vault, path):
    vault.write({".obsidian/plugins/mindnet/data.json": json.dumps({"chainRolesPath": path})})
    assert "there is no such file" in vault.json("check")["notices"][0]


@pytest.mark.parametrize("file", SOUND)
def test_random_content_is_read_or_refused(vault, file):
    rng, codes = random.Random(file), set()
    vault.write({"A.md": note("insight", "causes:: [[B]]"), "B.md": note("decision", "## H")})
    for _ in range(ROUNDS):
        text = json.dumps(changed(SOUND[file], rng), indent=rng.choice([None, 1]))
        if rng.random() < 0.3:
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(ODD_SYNTAX) + text[at + rng.randrange(3) :]
        vault.write({file: f"---\n{text}\n---\n" if file == "A.md" else text})
        result = vault.run(*rng.choice(COMMANDS))
        assert result.code != 2 or file in result.err, (text, result.err)
        codes.add(result.code)
    assert codes - {2}
