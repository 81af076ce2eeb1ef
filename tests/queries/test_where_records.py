"""`--where` sees the title and the date that a record states in its text."""

import pytest
from records import record, sound_records

CACHE = "adr/0004-cache.md"


def listed(vault, where):
    return [found["file"] for found in vault.json("list", "--where", where)["notes"]]


def test_the_title_is_the_one_that_the_list_shows(vault):
    files = {CACHE: record("4. Use Redis"), "Heading.md": "# Redis at home\n", "Redis.md": "", "Other.md": "Redis."}
    files["Named.md"] = "---\ntitle: Memcached\n---\n# Redis\n"
    vault.write(sound_records("adr/") | files)
    assert sorted(listed(vault, 'title contains "redis"')) == ["Heading.md", "Redis.md", CACHE]


@pytest.mark.parametrize(
    "head",
    [
        "Date: 2021-03-04",
        "* **Date:** 2021/3/4 (revised 2023-01-01)",
        "Review date: 2030-01-01\r\nCreated: 2020-01-01\r\nDate:\xa0March\xa04,\xa02021\r",
        "* Date 2021-03-04",
        "Datum: 04.03.2021",
        "Decided: 4th of March 2021",
        "日期：2021年3月4日",
        "## Date\n\n2021-03-04",
        "| Field | Value |\n|---|---|\n| Date | 2021-03-04 |\n| Review | 2030-01-01 |",
        "| Date | Author |\n|---|---|\n| 2021-03-04 | Ann |",
        "Author: Ann · Date: 2021-03-04",
    ],
)
def test_a_date_in_the_head(vault, head):
    vault.write(sound_records("adr/") | {CACHE: record("Cache").replace("\n", f"\n\n{head}\n", 1)})
    assert listed(vault, "date < 2022-01-01") == listed(vault, "date == 2021-03-04") == [CACHE]


def test_a_date_in_the_property_the_status_or_the_name(vault):
    files = {
        CACHE: "---\ndate: 4 March 2021\n---\n" + record("Cache", "Accepted on 2022-05-05"),
        "adr/0005-tap.md": record("Tap", "Accepted on 2021-03-04"),
        "adr/20210304-rake.md": record("Rake"),
    }
    assert listed(vault.write(sound_records("adr/") | files), "date == 2021-03-04") == list(files)


@pytest.mark.parametrize(
    "text",
    [
        record("Cache", context="Date: 2021-03-04"),
        record("Cache\n\nDate:\nReview: 2021-03-04"),
        record("Cache\n\nDate: YYYY-MM-DD"),
        record("Cache\n\nDate: 2021-13-45"),
    ],
)
def test_other_dates_are_not_the_records(vault, text):
    assert listed(vault.write(sound_records("adr/") | {CACHE: text}), "date < 2030-01-01") == []


def test_a_date_whose_order_is_unclear_counts_as_both_days(vault):
    vault.write(sound_records("adr/") | {CACHE: record("Cache\n\nDate: 03/04/2021"), "Note.md": "---\ndates: 1\n---\n"})
    assert listed(vault, "date == 2021-03-04 and date == 2021-04-03") == [CACHE]


@pytest.mark.parametrize(
    ("status", "is_dated"),
    [
        ("Superseded (2026-01-02) by ADR-1", False),
        ("Superseded in part by ADR-1 on 2026-01-02", False),
        ("Amended 2026-01-02", False),
        ("Deprecated (2026-01-02); previously accepted (2021-03-04)", True),
        ("- 2021-03-04: Accepted\n- 2026-01-02: Superseded by ADR-1", True),
        ("Rejected (2021-03-04)", True),
    ],
)
def test_the_day_on_which_a_record_was_retired_or_amended_is_not_its_date(vault, status, is_dated):
    vault.write(sound_records("adr/") | {CACHE: record("Cache", status)})
    assert listed(vault, "date < 2030-01-01") == listed(vault, "date == 2021-03-04") == [CACHE] * is_dated
