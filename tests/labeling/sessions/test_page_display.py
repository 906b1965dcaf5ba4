"""What the page shows of odd profiles, on a small screen, and when the cards run out."""

import polars as pl
import pytest
from playwright.sync_api import expect

from classifier.api.forget import forget
from classifier.api.ingest import ingest
from classifier.profiles.schema import conform

POSTS = ["@omar مرحبا بالعالم", "one\ntwo", "long " * 300]


@pytest.fixture
def url(tmp_path, serving):
    posts = [[{"text": text, "time": None} for text in POSTS]] * 3
    bios = ["zebras " * 200, "zebras and cats " * 100, "cats " * 300]
    columns = {"id": ["a", "b", "c"], "handle": "@twice", "bio": bios, "posts": posts}
    ingest(conform(pl.DataFrame(columns)), workspace=tmp_path)
    with serving(tmp_path, "--label", "job", "--classes", "yes,no", "--annotator", "ada") as address:
        yield address


def test_text_and_controls_on_a_phone(url, open_tab):
    tab = open_tab(url)
    page = tab.page
    page.set_viewport_size({"width": 390, "height": 700})
    arabic, broken, long = page.locator("#posts li").all()
    assert arabic.evaluate("post => getComputedStyle(post).direction") == "rtl"
    assert broken.inner_text() == "one\ntwo"
    assert long.inner_text().endswith("…")
    assert page.locator("#handle").inner_text() == "@twice"
    page.locator("#id").scroll_into_view_if_needed()
    expect(page.locator("#classes")).to_be_in_viewport()
    tab.answer("1")
    expect(page.locator("#handle")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_mistyped_class_can_be_removed(url, open_tab):
    tab = open_tab(url)
    tab.page.keyboard.type("+mabye")
    tab.press("Enter", "#classes", "mabye")
    tab.page.locator("#counts tr", has_text="mabye").get_by_role("button").click()
    expect(tab.page.locator("#classes button")).to_have_count(2)


def test_search_forgetting_and_the_end_of_the_pool(url, open_tab, tmp_path):
    tab = open_tab(url)
    tab.page.keyboard.type("/zebras")
    tab.press("Enter", "#caption", "Search match 1 of 2")
    tab.page.keyboard.type("/unicorns")
    tab.press("Enter", "#notice", "No free profile matches")
    tab.press("1", "#caption", "Search match 2 of 2")

    forget([tab.card], workspace=tmp_path)
    tab.shows("#notice", "forgotten")
    assert "zebras" not in tab.page.content()

    tab.press("Escape", "#bio", "cats")
    open_tab(url, "bo").shows("#caption", "Other annotators or batches hold 1")
    tab.press("2", "#caption", "No profile is left")
    tab.shows("#advice", "classifier train")
