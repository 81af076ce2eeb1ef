"""How a note's Markdown is rendered."""

from html.parser import HTMLParser

import pytest
from effort import effort
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import export, nodes_of, record
from support import note

from mindnet.notes.to_html import Destination, NoteHtml


def html_of(vault, text, others=()):
    vault.write(
        {"Plan.md": note("decision", text), "Sub/Next one.md": note("decision", "## A\n## Why\n"), **dict(others)}
    )
    return nodes_of(export(vault))["Plan"]["html"].strip()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a* **b** ~~c~~ ==d== `e` ^block", "<em>a</em> <strong>b</strong> <s>c</s> <mark>d</mark> <code>e</code>"),
        ("[[Next one]]", '<a href="#/sub/next-one">Next one</a>'),
        ("[[Next one#Why]]", '<a href="#/sub/next-one:2">Next one › Why</a>'),
        ("[[rel:supersedes|Next one|it]]", '<a href="#/sub/next-one">it</a>'),
        ("![[Next one]]", '<a href="#/sub/next-one">Next one</a>'),
        ("[*it*](Sub/Next%20one.md#why)", '<a href="#/sub/next-one:2"><em>it</em></a>'),
        ("[it][1]\n\n[1]: Sub/Next%20one.md", '<a href="#/sub/next-one">it</a>'),
        ("[[Unwritten]] [a](missing.md)", "Unwritten a"),
        ("`[[Next one]]`", "<code>[[Next one]]</code>"),
        ("[[1]](https://example.org/a)", '<a href="https://example.org/a">[1]</a>'),
        ("At https://example.org/?a&b.", 'At <a href="https://example.org/?a&amp;b">https://example.org/?a&amp;b</a>.'),
        (
            "![A plan](https://example.org/a.png)",
            '<a href="https://example.org/a.png"><span class="left-out">[picture: A plan]</span></a>',
        ),
        ("based_on:: [[Next one]]", '<strong>based on:</strong> <a href="#/sub/next-one">Next one</a>'),
        ("**A:** a\n**B**: b\nc", "<strong>A:</strong> a<br>\n<strong>B</strong>: b\nc"),
        ("[^1]: Smith\n[^2]: Jones", "[^1]: Smith<br>\n[^2]: Jones"),
        ("<b onclick=a>b</b></script></noscript>", "&lt;b onclick=a&gt;b&lt;/b&gt;&lt;/script&gt;&lt;/noscript&gt;"),
        ("[a](javascript:alert(1)) <javascript:alert(1)> [b](data:text/html,a)", "a javascript:alert(1) b"),
    ],
)
def test_a_paragraph(vault, text, html):
    assert html_of(vault, text) == f"<p>{html}</p>"


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("# Plan\n### Why", '<h2 id="/plan:2">Why</h2>'),
        ("Plan\n====\nWords", "<p>Words</p>"),
        ("> [!warning]- Mind *this*\n> Words", '<strong class="label">Mind <em>this</em></strong> Words'),
        ("> [!edge] based_on: [[Next one]]", '<strong class="label">based on</strong> <a href="#/sub/next-one">'),
        ('!!! note "Mind this"\n\n    *Words*', '<strong class="label">Mind this</strong> </p><p><em>Words</em></p>'),
        ("##\xa0Why", '<h2 id="/plan:1">Why</h2>'),
        ("- [x] done\n- [ ] open", "<li>☑ done</li>\n<li>☐ open</li>"),
        ("| a |\n|--:|\n| b |", '<td class="right">b</td>'),
        ("```html\n<!-- kept -->\n```", "<pre><code>&lt;!-- kept --&gt;\n</code></pre>"),
        ("## Evening\n> [!section] experience\n\nPlan", "[1 section left out]"),
        ("> " * 90 + "Deep", "<p>Deep</p>"),
    ],
)
def test_a_block(vault, text, part):
    html = html_of(vault, text)
    assert part in html
    assert "Plan" not in html
    assert "=" * 2 not in html


def test_the_number_of_a_published_record_or_entry_is_a_link(vault):
    text = "As ADR-2 and D-1 say, but not `ADR-2`, ADR-9 or this ADR-1."
    vault.write({"adr/0001-a.md": record(1, "A", text), "adr/0002-b.md": record(2, "B")})
    vault.write({"DECISIONS.md": "## D-1 Cans\n\n## D-2 Drip\n"})
    links = '<a href="#/adr/0002-b">ADR-2</a> and <a href="#/decisions/d-1">D-1</a>'
    assert (
        f"<p>As {links} say, but not <code>ADR-2</code>, ADR-9 or this ADR-1.</p>"
        in nodes_of(export(vault))["1. A"]["html"]
    )
    assert "href" not in nodes_of(export(vault, "adr/0001-a.md", "--max-depth", "0"))["1. A"]["html"]


def test_obsidian_keeps_line_breaks(vault):
    assert html_of(vault, "a\nb", {".obsidian/app.json": "{}"}) == "<p>a<br>\nb</p>"


@pytest.mark.parametrize(
    "saved", [lambda text: text.replace("\n", "\r\n"), lambda text: f"\ufeff{text}", lambda text: text.encode("utf-16")]
)
def test_line_ends_and_encodings_change_nothing(vault, saved):
    text = "---\nowner: Ann\n---\n" + record(1, "Plan", "Words %% hidden %%")
    clean = export(vault.write({"adr/0001-plan.md": text}))
    assert export(vault.write({"adr/0001-plan.md": saved(text)})) == clean


class Tags(HTMLParser):
    ALLOWED = "p br hr h2 h3 h4 h5 h6 em strong s mark code pre a span ul ol li blockquote table thead tbody tr th td"

    def handle_starttag(self, tag, attributes):
        assert tag in self.ALLOWED.split()
        for name, value in attributes:
            assert name in ("class", "start") or (name == "href" and value.startswith(("#/a", "http://", "https://")))

    def handle_comment(self, text):
        raise AssertionError(text)


PIECES = [
    *"<>[]()!\"'`*=&|\\\n ",
    *("<script>", "</noscript>", "<!--", "[[", "]]", "](", "https://a", "javascript:a", " onclick=a", "&lt;", "=="),
    *(
        "\n> [!edge] ",
        "\n> [!a] ",
        "\n```",
        "\n# ",
        "\n|-|\n",
        "\n[a]: ",
        "[a]",
        "a:: ",
        "\n- [x] ",
        "\n1. ",
        "\n!!! a\n    ",
    ),
]


@settings(max_examples=effort(120, 400))
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_makes_a_tag_or_attribute_of_its_own(text):
    renderer = NoteHtml(lambda _: Destination("#/a", shows_heading=True), lambda _: (), {}, keeps_line_breaks=False)
    html = renderer.blocks(text, {})
    Tags().feed(html)
    assert "</noscript" not in html
