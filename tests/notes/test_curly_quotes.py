"""A link in a property that an editor has put in curly quotes."""

import pytest


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("“[[B]]”", '"[[B]]"'),
        ("„[[B]]“ # why", '"[[B]]" # why'),
        ("\u2018[[B|a: b]]\u2019", '"[[B|a: b]]"'),
        ('“[[B]]"', '"[[B]]"'),
        ("«\xa0[[B]]\xa0»", '"[[B]]"'),
        ("“[b](B.md)”", '"[b](B.md)"'),
        ("\n  - “[[B|a: b]]”", '\n  - "[[B|a: b]]"'),
        ("[“[[B]]”, other]", '["[[B]]", other]'),
        ("“[[B]]”, “[[B]]”", '["[[B]]", "[[B]]"]'),
    ],
)
def test_it_keeps_its_edge_and_is_reported_and_mended(vault, written, mended):
    vault.write({"a.md": f"---\nbased_on: {written}\n---\n", "B.md": ""})
    links = [(link["type"], link["target"]) for link in vault.json("links", "a.md")["links"]]
    assert links == [("based_on", "B.md")] * written.count("B")
    (finding,) = vault.findings()
    assert (finding["code"], "curly" in finding["message"]) == ("unquoted_link", True)
    vault.text("fix", "--write")
    assert vault.read("a.md") == f"---\nbased_on: {mended}\n---\n"
    assert vault.findings() == []


@pytest.mark.parametrize("value", ["“[[B]]” is a saying", "“See, [[B]], too”", '"“[[B]]”"', "|\n  “[[B]]”"])
def test_a_quotation_within_a_text_is_left_alone(vault, value):
    assert vault.write({"a.md": f"---\nsummary: {value}\n---\n", "B.md": ""}).findings() == []
