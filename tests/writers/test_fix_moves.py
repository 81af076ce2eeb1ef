import pytest
from records import record, sound_records

TEXT = "The cellar was flooded in March, after three days of rain.\n\n## Damage\n\nThe boxes got wet.\n"
OWN = "No other note has this sentence."
LINKS = '---\ncaused_by: "[[{0}]]"\n---\n> [!edge] based_on: [[{0}#Damage]]\n\nSee [[{0}|the flood]], ![[{0}]].\n'


@pytest.fixture
def repo(repo):
    repo.commit({"Flood.md": TEXT, "Pump.md": LINKS.format("Flood")})
    return repo


def fixed(vault, path, *options):
    vault.text("fix", "--write", *options)
    return vault.read(path)


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed"])
@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n"), TEXT + "One more line.\n"])
def test_links_follow_a_renamed_note(repo, how, text):
    repo.move("Flood.md", "In March.md")
    repo.write({"In March.md": text})
    if how != "unstaged":
        repo.commit() if how == "committed" else repo.git("add", "-A")
    is_only_alike = "One more" in text
    assert fixed(repo, "Pump.md", "--create-missing") == LINKS.format("Flood" if is_only_alike else "In March")
    assert fixed(repo, "Pump.md", "--unsafe") == LINKS.format("In March")
    assert not (repo.path / "Flood.md").exists()
    assert repo.codes() == []


def test_a_note_is_followed_through_several_moves_and_a_rewrite_after_git_mv(repo):
    for old, new in (("Flood.md", "a.md"), ("a.md", "b.md")):
        repo.git("mv", old, new)
        repo.commit()
    repo.git("mv", "b.md", "c.md")
    assert fixed(repo.write({"c.md": "Quite another text."}), "Pump.md") == LINKS.format("c")


def test_a_deleted_note_is_not_taken_for_an_unlike_one(repo):
    repo.git("rm", "Flood.md")
    assert fixed(repo.write({"Roof.md": "It leaks."}), "Pump.md", "--unsafe") == LINKS.format("Flood")


def test_a_note_that_was_moved_and_then_deleted_may_be_created(repo):
    repo.git("mv", "Flood.md", "a.md")
    repo.commit()
    repo.git("rm", "a.md")
    assert "Damage" in fixed(repo, "Flood.md", "--create-missing")


def test_a_link_that_is_younger_than_the_move_is_unsafe_and_gets_no_twin(repo):
    repo.git("mv", "Flood.md", "Deluge.md")
    repo.commit()
    repo.commit({"Later.md": "caused by:: [[Flood]]"})
    assert 'it seems to mean "Deluge.md". --unsafe corrects the link' in repo.text("fix", "--create-missing")
    assert fixed(repo, "Later.md") == "caused by:: [[Flood]]"
    assert fixed(repo, "Later.md", "--unsafe") == "caused by:: [[Deluge]]"


def test_one_of_two_equal_copies_is_unsafe(repo):
    repo.git("rm", "Flood.md")
    assert fixed(repo.write({"a.md": TEXT, "b.md": TEXT}), "Pump.md") == LINKS.format("Flood")


@pytest.mark.parametrize("settings", [{}, {".obsidian/app.json": "{}"}])
@pytest.mark.parametrize("is_committed", [False, True])
def test_relative_links_to_and_from_moved_files_in_a_vault_in_a_folder(repo, settings, is_committed):
    vault = repo.inside("docs").write(settings)
    vault.write(
        {"a/x.md": "[y](../b/y.md#one) ![p](../b/p.png)", "b/y.md": f"# One\n[z](./z.md)\n{OWN}", "b/z.md": "Z"}
    )
    vault.write({"b/p.png": b"\0png"})
    repo.commit()
    vault.move("b/y.md", "c/d/new y.md")
    vault.move("b/p.png", "b/q.png")
    if is_committed:
        repo.commit()
    assert fixed(vault, "a/x.md") == "[y](../c/d/new%20y.md#one) ![p](../b/q.png)"
    assert vault.read("c/d/new y.md") == f"# One\n[z](../../b/z.md)\n{OWN}"
    assert vault.codes() == []


def test_looking_for_moves_writes_nothing_and_needs_no_git(repo, monkeypatch):
    repo.git("mv", "Flood.md", "Deluge.md")
    state = repo.state()
    assert "[[Deluge]]" in repo.text("fix")
    assert repo.state() == state
    monkeypatch.setenv("PATH", "")
    assert "Deluge" not in repo.text("fix")


PLANT = """---
type: plant
---
# {}

## Sowing
When does it go out, how deep, and how far apart?

## Harvest
How much did it give, and what would you do otherwise?
"""


def replace(repo, old, new, text, later_commits=0):
    (repo.path / old).unlink()
    repo.write({new: text})
    for _ in range(later_commits):
        repo.commit()


@pytest.mark.parametrize("later_commits", [0, 5])
def test_a_note_from_the_same_template_is_only_alike(repo, later_commits):
    repo.commit({"Rye.md": PLANT.format("Rye"), "Plan.md": "[[Rye]]"})
    replace(repo, "Rye.md", "Bees.md", PLANT.format("Bees"), later_commits)
    assert 'Left: Plan.md:1: cannot link "Rye" to "Bees.md": that may be another file.' in repo.text("fix")
    assert fixed(repo, "Plan.md") == "[[Rye]]"


@pytest.mark.parametrize(
    "others",
    [
        {"Templates/Plant.md": PLANT.format("{{title}}")},
        {"Oats.md": PLANT.format("Oats"), "Peas.md": PLANT.format("Peas")},
    ],
)
def test_text_that_other_notes_share_is_no_likeness(repo, others):
    repo.commit(others | {"Rye.md": PLANT.format("Rye"), "Plan.md": "[[Rye]]"})
    replace(repo, "Rye.md", "Bees.md", PLANT.format("Bees"))
    assert fixed(repo, "Plan.md", "--unsafe") == "[[Rye]]"
    assert not repo.json("diff", "HEAD")["notes"]["renamed"]


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("", {}),
        ("To be written.", {}),
        ("---\nseason: early in the spring of the year\n---\n## Sowing and planting\n## Harvest and storage\n", {}),
        (PLANT.format("Plant"), {"z/Oats.md": PLANT.format("Plant") + "They did well."}),
        ("Sown on 2026-05-04 in the lower field.", {"Templates/Plant.md": "Sown on {{date}} in the lower field."}),
    ],
)
def test_the_same_text_is_not_enough_if_it_is_not_the_notes_own(repo, text, others):
    repo.commit(others | {"Rye.md": text, "Plan.md": "[[Rye]]"})
    replace(repo, "Rye.md", "Bees.md", text, 1)
    assert fixed(repo, "Plan.md") == "[[Rye]]"
    assert fixed(repo, "Plan.md", "--unsafe") == "[[Bees]]"


def test_an_empty_attachment_is_not_taken_for_another(repo):
    repo.commit({"rye.csv": "", "Plan.md": "[[rye.csv]]"})
    replace(repo, "rye.csv", "bees.csv", "", 1)
    assert fixed(repo, "Plan.md") == "[[rye.csv]]"


def test_a_note_that_is_only_alike_does_not_take_over_the_old_ones_relative_links(repo):
    link = "[soil](./soil.md)"
    repo.commit({"a/Rye.md": PLANT.format("Rye") + link, "a/soil.md": "", "c/soil.md": "", ".obsidian/app.json": "{}"})
    replace(repo, "a/Rye.md", "b/Bees.md", PLANT.format("Bees") + link)
    assert fixed(repo, "b/Bees.md").endswith(link)
    assert fixed(repo, "b/Bees.md", "--unsafe").endswith("[soil](../a/soil.md)")


@pytest.mark.parametrize(("before", "after"), [("", ""), (TEXT + OWN, TEXT + OWN + "\nOne more line.")])
def test_a_note_that_keeps_its_name_in_another_folder_is_followed(repo, before, after):
    repo.commit({"a/Rye.md": before, "Plan.md": "[[a/Rye]]"})
    replace(repo, "a/Rye.md", "b/Rye.md", after, 1)
    assert fixed(repo, "Plan.md") == "[[Rye]]"


def test_a_link_that_git_has_not_seen_may_be_younger_than_the_move(repo):
    repo.git("mv", "Flood.md", "Deluge.md")
    assert fixed(repo.write({"Later.md": "[[Flood]]"}), "Later.md") == "[[Flood]]"


def test_a_half_filled_record_is_not_taken_for_another(repo):
    def madr(title):
        return record(title, context="Describe the context and the problem in two or three sentences.")

    link = "[ADR-0004](adr/0004-use-redis.md)"
    repo.commit(sound_records("adr/") | {"adr/0004-use-redis.md": madr("Use Redis"), "Plan.md": link})
    replace(repo, "adr/0004-use-redis.md", "adr/0005-use-kafka.md", madr("Use Kafka"), 1)
    assert fixed(repo, "Plan.md") == link


LABELS = {
    "ADR-0004": "ADR-0012",
    "**ADR 4**": "**ADR 12**",
    "adr004: Tap": "adr012: Tap",
    "decision #4": "decision #12",
    "4. Tap": "12. Tap",
    "see 0004": "see 0012",
    "`0004-tap.md`": "`0012-tap.md`",
    "ADR-4 (0004-tap)": "ADR-12 (0012-tap)",
    "adr/0004-tap.md": "adr/0012-tap.md",
    "ADR-0004, unlike ADR-0002": "ADR-0012, unlike ADR-0002",
} | {label: label for label in ("the tap", "4 taps", "section 4", "RFC 0004", "ADR-40", "4.1 bar", "IPv4")}


@pytest.mark.parametrize("heading", ["4. Tap", "12. Tap"])
def test_a_renumbered_record_gets_its_new_number_in_labels_too(repo, heading):
    def links(labels, name):
        return "".join(f"- [{label}](adr/{name}.md)\n- [[{name}|{label}]]\n" for label in labels)

    text = record("4. Tap", context=OWN)
    repo.commit(sound_records("adr/") | {"adr/0004-tap.md": text, "Plan.md": links(LABELS, "0004-tap")})
    replace(repo, "adr/0004-tap.md", "adr/0012-tap.md", text.replace("4. Tap", heading, 1), 1)
    assert fixed(repo, "Plan.md") == links(LABELS.values(), "0012-tap")


def test_a_label_that_spells_the_old_path_gets_the_new_one(repo):
    repo.commit(
        {"a/Rye.md": OWN, "b/Plan.md": "[../a/Rye.md](../a/Rye.md) [`a/Rye.md`](../a/Rye.md) [Rye](../a/Rye.md)"}
    )
    replace(repo, "a/Rye.md", "c/Secale.md", OWN)
    new = "(../c/Secale.md)"
    assert fixed(repo, "b/Plan.md") == f"[../c/Secale.md]{new} [`c/Secale.md`]{new} [Rye]{new}"
