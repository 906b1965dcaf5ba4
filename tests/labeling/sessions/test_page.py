"""The page as `label --web` serves it, in a real browser."""

import http.client
import json
from urllib.parse import urlsplit

import polars as pl
import pytest

from classifier.api.ingest import ingest
from classifier.api.labels.export import export_labels
from classifier.profiles.schema import conform

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script> zebras'
TWINS = ["1500000000000000001", "1500000000000000002"]  # one number to JavaScript


@pytest.fixture(scope="module")
def served(tmp_path_factory, people, serving):
    folder = tmp_path_factory.mktemp("page")
    twins = conform(pl.DataFrame({"id": TWINS, "name": "<i>Twin</i>", "bio": MARKUP}))
    ingest([people.head(200), twins], workspace=folder)
    with serving(folder, "--label", "job", "--classes", "yes,<b>no</b>", "--annotator", "ada") as url:
        yield url, folder


def test_only_the_page_itself_is_answered(served):
    url = urlsplit(served[0])
    assert url.hostname == "127.0.0.1"
    good = {"X-Token": url.query.removeprefix("token="), "Content-Type": "application/json"}

    def status(headers, body="{}", path="/api/standing", method="POST"):
        connection = http.client.HTTPConnection(url.netloc)
        connection.request(method, path, body, {**good, **headers})
        code = connection.getresponse().status
        connection.close()
        return code

    assert status({}) == status({"Origin": f"http://{url.netloc}"}) == 200
    for bad in ({"X-Token": ""}, {"X-Token": "é"}, {"Host": "other.example"}, {"Origin": "null"}):
        assert status(bad) == 403
    assert status({"Origin": "http://other.example"}) == status({"X-Token": ""}, "", "/", "GET") == 403
    for body in ("[", "[]", '{"id": 1}', json.dumps({"annotator": "\ud83d"})):
        assert status({}, body) == 400
    assert status({}, '{"id": "nobody", "class": "yes"}', "/api/answer") == 409


def test_labeling_by_keyboard(served, open_tab):
    url, folder = served
    tab, requests = open_tab(url), []
    page = tab.page
    page.on("request", lambda request: requests.append(request.url))
    tab.shows("#classes", "<b>no</b>")
    page.keyboard.type("/zebras")
    tab.press("Enter", "#bio", MARKUP)
    assert page.locator("#card img, #card script, #card i, #classes b").count() == 0
    assert page.locator("#guess").is_hidden()
    tab.press("1", "#totals", "1 by you")
    tab.press("1", "#totals", "2 by you")
    tab.press("b", "#id", TWINS[1])
    tab.press("2", "#recent", "<i>Twin</i>: <b>no</b>")
    tab.press("s", "#totals", "1 skipped")
    tab.press("u", "#totals", "0 skipped")
    tab.press("c", "#totals", "1 cannot tell")
    page.reload()
    tab.shows("#totals", "3 by you")
    assert page.title() == "Labeling job"
    assert {urlsplit(request).netloc for request in requests} == {urlsplit(url).netloc}
    answers = export_labels(workspace=folder, settled=True)
    assert answers.select("id", "job").rows() == [(TWINS[0], "yes"), (TWINS[1], "<b>no</b>")]
