"""The page in Firefox. Every test fails on an error, a console message, a breach of the policy or a request."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import Browser
from pages import export, nodes_of, record
from selenium.webdriver import Keys
from support import note

pytestmark = pytest.mark.conda


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("firefox")) as started:
        yield started


@pytest.fixture
def browser(firefox):
    firefox.resize(1200, 800)
    yield firefox
    assert firefox.take_problems() == []


@pytest.fixture
def visit(browser, tmp_path):
    """Exports a vault, and opens the page from disk."""

    def open_page(vault, address="", *arguments):
        file = tmp_path / "decisions.html"
        vault.text("export", "--output", file, *arguments)
        browser.open(f"{file.as_uri()}{address}")
        return nodes_of(file.read_text(encoding="utf-8"))

    return open_page


def test_the_log_leads_with_what_needs_attention(browser, visit, demo):
    demo.write(
        {"Decisions/Newer.md": note("decision", "supersedes:: [[Discount after four]]\nbased_on:: [[Till records]]")}
    )
    visit(demo)
    rows = browser.texts(".row")
    remark = "Rests on The offices want lunch, which has fallen."
    assert rows[0] == f"Sell sandwiches at noon {remark} accepted !reason in doubt 2026-03-23"
    assert rows[-1] == "Discount after four Replaced by Newer ✕superseded 2025-11-03"


def test_a_status_that_only_some_decisions_have_can_be_chosen(browser, visit, vault):
    visit(vault.write({"DECISIONS.md": "## D-1 Cans (rejected)\n## D-2 Drip"}))
    assert len(browser.texts("select")) == 1
    browser.choose("status", "rejected")
    browser.wait_for("[role=status]", "1 of 2 decisions")


def test_search_and_filters_narrow_the_log_and_survive_the_back_button(browser, visit, demo):
    demo.write({"Old/Mondays off.md": note("decision", "Ovens cool down.", status="rejected")})
    visit(demo)
    browser.press("/", "OVEN")
    assert browser.texts(".row h3") == ["Service the oven quarterly", "Mondays off"]
    assert browser.texts(".row mark") == ["Oven"]
    browser.choose("folder", "Old")
    browser.click(".row a")
    browser.wait_for("h1", "Mondays off")
    browser.driver.back()
    browser.wait_for("[role=status]", "1 of 6 decisions")
    assert browser.find("input").get_property("value") == "OVEN"
    browser.choose("status", "accepted")
    browser.click(".nothing a")
    browser.wait_for("[role=status]", "6 decisions")
    browser.choose("type", "claim")
    assert browser.texts(".row h3") == ["The offices want lunch"]


@pytest.mark.parametrize(("words", "found"), [("ven", 0), (".*", 0), ("strong", 0), ("r&d ÄPFEL", 1), ("決定", 1)])
def test_a_search_is_for_the_starts_of_words_and_never_a_pattern(browser, visit, vault, words, found):
    visit(vault.write({"Plan.md": note("decision", "An **oven** for R&D and Äpfel. 私の決定です")}))
    browser.press("/", words)
    assert len(browser.texts(".row")) == found


def test_the_banner_and_the_line_of_successors_lead_to_what_holds_now(browser, visit, vault):
    files = {
        "A.md": note("decision"),
        "B.md": note("decision", "supersedes:: [[A]]"),
        "C.md": note("decision", "supersedes:: [[B]]"),
        "D.md": note("decision", "based_on:: [[A]]"),
    }
    visit(vault.write(files), "#/d")
    assert "Rests on A, which has fallen. What holds now: C." in browser.text(".banner")
    assert "See A." in browser.text(".findings")
    browser.click(".reasons .card")
    browser.wait_for(".banner p", "This no longer holds. What holds now: C.")
    assert browser.texts(".line .card > :first-child") == ["A", "B", "C"]
    browser.click(".banner a")
    browser.wait_for("h1", "C")
    assert browser.texts(".banner") == []
    assert browser.driver.title == "C · Decisions"


def test_the_map_has_reasons_on_the_left_and_a_missing_step_on_the_right(browser, visit, demo):
    visit(demo, "#/decisions/bake-to-order")
    assert browser.texts(".reasons a") == ["Demand is unguessable", "Waste nothing edible"]
    assert browser.texts(".dependants .missing") == ["What will you do to carry it out? missing task or project"]
    left, centre, right = (browser.find(f"{part} .card").rect["x"] for part in (".reasons", ".centre", ".dependants"))
    assert left < centre < right
    assert "No forecast of ours has beaten the weather" in browser.text("article")


def test_a_link_leads_to_its_section_and_back_returns_to_the_same_place(browser, visit, vault):
    filler = "Words.\n\n" * 60
    files = {"Ä.md": note("decision", f"{filler}## Why\n{filler}"), "B.md": note("decision", f"{filler}[[Ä#Why]]")}
    visit(vault.write(files), "#/b")
    place = browser.run("document.querySelector('article a').scrollIntoView(); return scrollY")
    browser.click("article a")
    browser.wait_for("h1", "Ä")
    assert 0 <= browser.run("return document.querySelector('article h2').getBoundingClientRect().top") < 50
    browser.driver.back()
    browser.wait_for("h1", "B")
    assert browser.run("return scrollY") == place > 1000


def test_what_if_marks_exactly_what_impact_lists(browser, visit, demo):
    day = "## Pause\n> [!section] decision\n\nbased_on:: [[Bake to order#Lesson]]\n"
    demo.write(
        {
            "Decisions/Bake to order.md": demo.read("Decisions/Bake to order.md").replace(
                "## Why", "## Lesson\n> [!section] insight\n\n## Why"
            ),
            "Day.md": day,
            "Loop.md": note("decision", "based_on:: [[Day#Pause]], [[Around]]"),
            "Around.md": note("decision", "based_on:: [[Loop]]"),
            "Gone.md": note("decision", "based_on:: [[Loop]]", status="rejected"),
            "Past gone.md": note("decision", "based_on:: [[Gone]]"),
            "Aside.md": note("task", "based_on:: [[Demand is unguessable]]"),
            "Past aside.md": note("decision", "depends_on:: [[Aside]]"),
            "Unpublished.md": note("task", "based_on:: [[Demand is unguessable]]"),
        }
    )
    nodes = visit(demo)
    for title in ("Bake to order", "Demand is unguessable", "Loop", "Gone", "The offices want lunch"):
        expected = [item["node"] for item in demo.json("impact", title)["dependants"]]
        names = sorted(node.removesuffix(".md").replace("#", "/").rpartition("/")[2] for node in expected)
        browser.run("location.hash = arguments[0]", nodes[title]["address"])
        browser.wait_for("h1", title)
        browser.click(".what-if")
        assert browser.text(".impact strong").split()[0] == str(len(expected))
        assert sorted(browser.texts(".impact li > a")) == [name for name in names if name != "Unpublished"]
        assert ("1 of them is not published" in browser.text(".impact")) == ("Unpublished" in names)
    assert "would be in doubt" in browser.text(".dependants .card")
    browser.driver.refresh()
    assert browser.text(".impact strong") == "2 notes would be in doubt"
    browser.click(".what-if")
    assert browser.texts(".if-wrong, .impact li") == []


def test_the_keyboard_reaches_a_decision_its_map_and_what_if(browser, visit, demo):
    visit(demo)
    browser.press("/", "sandwiches", Keys.TAB * 3, Keys.ENTER)
    browser.wait_for("h1", "Sell sandwiches at noon")
    browser.press(Keys.TAB * 3, Keys.SPACE)
    assert browser.texts(".impact li > a") == ["Buy a chilled counter"]
    browser.press(Keys.TAB, Keys.ENTER)
    browser.wait_for("h1", "Buy a chilled counter")


def test_many_dependants_are_drawn_a_few_at_a_time(browser, visit, vault):
    vault.write({f"Step {n}.md": note("decision", "based_on:: [[Hub]]") for n in range(130)})
    visit(vault.write({"Hub.md": note("decision")}), "#/hub?what-if")
    assert len(browser.texts(".impact li")) == 130
    assert browser.find(".map").rect["height"] < 1200
    browser.click(".dependants .more")
    assert len(browser.texts(".dependants .affected")) == 55
    browser.click("nav a")
    browser.wait_for("h1", "Decisions")
    before = len(browser.texts(".row"))
    browser.click(".more:not([hidden])")
    assert before < len(browser.texts(".row")) <= 131


@pytest.mark.parametrize("address", ["", "#/adr/0001-a?what-if"])
def test_nothing_is_wider_than_a_phone(browser, visit, vault, address):
    wide = f"{'| column ' * 20}|\n{'|---' * 20}|\n\n```\n{'code ' * 80}\n```\n\n{'word' * 60}"
    files = {"adr/0001-a.md": record(1, "Long" * 40, wide), "adr/0002-b.md": record(2, "B", "Depends on ADR-1.")}
    browser.resize(360, 700)
    visit(vault.write(files), address)
    assert browser.run("return document.documentElement.scrollWidth") <= 360


def test_on_a_phone_a_link_skips_the_map(browser, visit, demo):
    browser.resize(360, 400)
    visit(demo, "#/decisions/bake-to-order")
    browser.click(".to-text")
    browser.wait_until(
        lambda: abs(browser.run("return document.querySelector('article').getBoundingClientRect().top")) < 2
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(browser, visit, demo, scheme):
    visit(demo, "#/decisions/sell-sandwiches-at-noon?what-if")
    browser.run("document.documentElement.style.colorScheme = arguments[0]", scheme)
    pairs = browser.run(
        """const fill = (at) => getComputedStyle(at).backgroundColor.startsWith("rgba") ? fill(at.parentElement)
             : getComputedStyle(at).backgroundColor;
           return [...document.querySelectorAll("main *")].map((at) => [getComputedStyle(at).color, fill(at)]);"""
    )

    def luminance(colour):
        parts = (int(part) / 255 for part in colour[4:-1].split(","))
        linear = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return 0.05 + sum(part * weight for part, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    ratios = [luminance(text) / luminance(behind) for text, behind in pairs]
    assert (ratios[0] > 1) == (scheme == "dark")
    assert min(max(ratio, 1 / ratio) for ratio in ratios) >= 4.5


def test_an_empty_vault_says_how_to_begin_and_a_wrong_address_leads_home(browser, visit, vault):
    visit(vault, "#/nothing%")
    assert browser.text("h1") == "Not in this page"
    browser.click("nav a")
    browser.wait_for("h2", "No decisions yet")
    assert "type: decision" in browser.text("pre")


@pytest.fixture
def host(tmp_path):
    """The address of a static host for `tmp_path`, and the paths that it was asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_on_a_host_a_note_s_markup_stays_text_and_nothing_else_is_fetched(browser, vault, tmp_path, host):
    address, asked = host
    markup = f"</script></noscript><img src='{address}/a' onerror='console.log(1)'><script>console.log(2)</script>"
    text = f"{markup}\n\n![b]({address}/b.png) [c](javascript:console.log(3))"
    vault.write({"Plan.md": note("decision", text, title=f'"{markup}"', status="<i>open</i>")})
    (tmp_path / "index.html").write_text(export(vault, "--title", markup), encoding="utf-8")
    browser.open(f"{address}/")
    assert browser.texts("h1, h3") == [markup, markup]
    browser.click(".row a")
    browser.wait_for("article", f"{markup} [picture: b] c")
    assert browser.texts("article a") == [f"{address}/a", "[picture: b]"]
    assert asked == ["/"]


def test_the_policy_blocks_what_the_page_does_not_bring_and_the_tests_would_see_it(browser, visit, vault, host):
    address, asked = host
    visit(vault)
    browser.run("document.querySelector('main').innerHTML = `<img src='${arguments[0]}/a'>`", address)
    browser.wait_until(lambda: any("img-src" in problem for problem in browser.take_problems()))
    assert asked == []
    browser.run("console.error('an error')")
    browser.wait_until(lambda: "an error" in browser.take_problems())
    browser.driver.get(f"{address}/decisions.html")
    browser.wait_until(lambda: f"{address}/decisions.html" in browser.take_problems())


def test_without_script_the_text_can_still_be_read(browser, demo, tmp_path):
    (tmp_path / "page.html").write_text(export(demo), encoding="utf-8")
    (tmp_path / "preview.html").write_text("<iframe sandbox src='page.html' width=900 height=700></iframe>")
    browser.open((tmp_path / "preview.html").as_uri())
    browser.driver.switch_to.frame(0)
    try:
        assert "Four visits a year cost less than one lost Saturday." in browser.find("body").text
    finally:
        browser.driver.switch_to.default_content()
