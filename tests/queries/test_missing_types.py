"""What the reports say when all that is missing is a type."""

from support import note


def said(vault, *arguments):
    return " ".join(vault.text(*arguments).split())


def test_an_untyped_section_is_told_how_to_become_a_node(vault):
    vault.write({"Monday.md": "## Go\nTo the fair.\n## Stay\n"})
    assert 'put the line "> [!section] decision" under its heading' in said(vault, "inspect-chains", "Monday#Go")
    assert "[!section]" not in said(vault, "inspect-chains", "Monday")


def test_a_reason_without_a_type_is_named_until_it_has_one(vault):
    vault.write({"Go.md": note("decision") + "based_on:: [[Why]]", "Why.md": "People come."})
    for command in (["inspect-chains", "Go"], ["check"], ["gaps"]):
        assert 'Give "Why" a type, such as "type: insight"' in said(vault, *command)
        assert "stands alone" not in said(vault, *command)
    vault.write({"Why.md": note("person")})
    assert 'Give "Why" a type' not in said(vault, "check")
