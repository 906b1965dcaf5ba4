"""On the page, each answer is the one that its annotator meant, for the card that they saw."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from classifier.api.ingest import ingest
from classifier.api.label import label

JOB = ("--label", "job", "--classes", "yes,no")


@pytest.fixture(scope="module")
def log(tmp_path_factory, people, log_in):
    folder = tmp_path_factory.mktemp("answers")
    ingest(people.head(200), workspace=folder)
    return log_in(folder)


@pytest.fixture(scope="module")
def url(log, serving):
    """Audit cards come in a fixed order, so a freed one is the next to be given out."""
    with serving(log.folder, *JOB, "--audit") as address:
        yield address


def test_each_tab_is_its_own_annotator(url, log, open_tab):
    ana, ben = open_tab(url, "ana"), open_tab(url, "ben")
    assert ana.card != ben.card
    [his], [hers, undone] = ben.answer("2"), ana.answer("1", "1")
    ana.press("u", "#id", undone)
    ana.page.reload()
    expect(ana.page.locator("#annotator")).to_have_value("ana")
    assert (log.said("ana"), log.said("ben")) == ([(hers, "yes")], [(his, "no")])


def test_a_name_is_asked_for(url, open_tab):
    tab = open_tab(url)
    assert tab.page.locator("#card").is_hidden()
    tab.shows("#notice", "Type your name")
    expect(tab.page.locator("#annotator")).to_be_focused()
    tab.page.keyboard.type("  \n1")
    tab.settle()
    assert tab.page.locator("#card").is_hidden()


def test_a_name_outlasts_a_restart_in_any_case(log, serving, open_tab):
    with serving(log.folder, *JOB) as address:
        tab = open_tab(address, "Cleo")
        [first] = tab.answer("1")
    with serving(log.folder, *JOB, "--port", str(urlsplit(address).port)) as again:
        assert "new at each start" in tab.page.reload().text()
        assert not tab.page.content().count('"error"')
        tab.page.goto(again)
        tab.shows("#totals", "1 by you")
        [second] = open_tab(again, "cleo ").answer("2")
    assert log.said("Cleo") == [(first, "yes"), (second, "no")]


def test_two_tabs_of_one_name_do_not_overwrite_each_other(url, log, open_tab):
    one, other = open_tab(url, "dee"), open_tab(url, "dee")
    other.page.route("**/api/standing", lambda route: route.abort())
    other.page.wait_for_event("requestfailed")
    [card] = one.answer("1")
    other.press("2", "#notice", "Not saved")
    assert other.page.locator("#card").is_hidden()
    assert log.said("dee") == [(card, "yes")]


def test_the_reopened_card_gets_the_answer(url, log, open_tab):
    tab = open_tab(url, "eve")
    first, second = tab.answer("1", "2")
    tab.press("b", "#id", second)
    tab.press("b", "#id", first)
    tab.page.keyboard.type("/nosuchword\n")
    tab.settle()
    tab.page.keyboard.type("+maybe\n")
    tab.shows("#classes", "maybe")
    tab.answer("3")
    assert dict(log.said("eve")) == {first: "maybe", second: "no"}


def test_a_correction_can_be_cancelled_or_undone(url, log, open_tab):
    tab = open_tab(url, "fay")
    name = tab.card and tab.page.locator("#name").inner_text()
    [card], waiting = tab.answer("1"), tab.card
    tab.press("b", "#id", card)
    tab.press("s", "#id", waiting)
    assert log.said("fay") == [(card, "yes")]
    tab.press("b", "#caption", "You said: yes")
    tab.page.get_by_role("button", name="Cancel").click()
    tab.shows("#id", waiting)
    tab.press("b", "#id", card)
    tab.press("2", "#id", waiting)
    tab.press("u", "#notice", f"Undone: no, for {name or card}. The answer is yes again.")
    assert log.said("fay") == [(card, "yes")]
    tab.page.reload()
    tab.shows("#recent", f"{name or card}: yes")


def test_a_double_click_answers_once(url, log, open_tab):
    tab = open_tab(url, "gus")
    card = tab.card
    tab.page.locator("#classes button").first.click()
    tab.shows("#totals", "1 by you")
    tab.page.mouse.down(click_count=2)
    tab.page.mouse.up(click_count=2)
    tab.settle()
    assert log.said("gus") == [(card, "yes")]


@pytest.mark.parametrize("key", ["Space", "Enter"])
def test_a_clicked_button_is_not_pressed_again_by_a_key(url, log, open_tab, key):
    tab = open_tab(url, f"hal {key}")
    first, second = tab.answer("1", "1")
    tab.page.get_by_role("button", name="Undo", exact=False).first.click()
    tab.shows("#id", second)
    tab.page.keyboard.press(key)
    tab.settle()
    assert log.said(f"hal {key}") == [(first, "yes")]


def test_a_held_key_answers_once(url, log, open_tab):
    tab = open_tab(url, "ida")
    for _ in range(3):
        tab.page.keyboard.down("1")
        tab.settle()
    assert len(log.said("ida")) == 1


def test_enter_leaves_the_name_box(url, log, open_tab):
    tab = open_tab(url, "jo")
    card = tab.card
    tab.page.locator("#annotator").click()
    tab.page.keyboard.type("\n1")
    tab.settle()
    assert tab.page.locator("#annotator").input_value() == "jo"
    assert log.said("jo") == [(card, "yes")]


def test_a_request_that_is_sent_again_changes_nothing(url, log, open_tab):
    tab, sent = open_tab(url, "kim"), []
    tab.page.on("request", lambda request: sent.append(request))
    first, second = tab.answer("1", "1")
    tab.press("u", "#id", second)
    undo = next(request for request in sent if request.url.endswith("undo"))
    tab.page.request.fetch(undo)
    assert log.said("kim") == [(first, "yes")]
    tab.press("b", "#id", first)
    tab.answer("2")
    tab.page.request.fetch(next(request for request in sent if request.url.endswith("answer")))
    assert log.said("kim") == [(first, "no")]


def test_keys_before_a_card_is_shown_do_nothing_and_the_wait_is_shown(url, log, open_tab):
    tab, held = open_tab(url, "lee"), []
    card = tab.card
    tab.page.route("**/api/answer", lambda route: held.append(route))
    tab.page.keyboard.type("122u")
    tab.shows("#notice", "Waiting")
    held[0].continue_()
    tab.settle()
    assert log.said("lee") == [(card, "yes")]


def test_an_open_card_stays_reserved(url, log, open_tab):
    tab = open_tab(url, "max")
    card = tab.card
    log.lapse("max")
    for _ in range(2):  # the first may have been on its way
        tab.page.wait_for_event("response")
    assert log.run("SELECT profile FROM handouts WHERE annotator = 'max' AND expires > handed") == [(card,)]
    assert open_tab(url, "ned").card != card


@pytest.mark.parametrize("answers_first", [True, False])
def test_a_card_that_went_to_someone_else_is_not_answered_twice(url, log, open_tab, answers_first):
    name = f"ola {answers_first}"
    tab = open_tab(url, name)
    card = tab.card
    tab.page.route("**/api/standing", lambda route: route.abort())  # the laptop sleeps
    tab.page.wait_for_event("requestfailed")
    log.lapse(name)
    with label(label="job", audit_share=1, workspace=log.folder) as session:
        assert session.card(f"not {name}").id == card
    if answers_first:
        tab.page.keyboard.press("1")
    else:
        tab.page.unroute("**/api/standing")
    tab.settle()
    assert not log.said(name)
    tab.shows("#notice", "went to someone else")
    tab.page.get_by_role("button", name="Next card").click()
    assert tab.card != card
