"""`suggest` learns from the graph as it is, and `--strangers` leaves followers out."""

import io

import numpy as np
import polars as pl
import pytest

from classifier.api.graph.suggest import suggest
from classifier.graph.suggestions.suggester import METHODS


def clubs(returned):
    """Eight clubs of fifty. Each member picks five others, who follow back with the chance `returned`."""
    random, edges = np.random.default_rng(0), set()
    for person in range(400):
        for other in set((person // 50 * 50 + random.choice(50, 5)).tolist()) - {person}:
            edges |= {(person, other), *[(other, person)] * (random.random() < returned)}
    return edges


def profiles(edges):
    return [
        {"id": f"p{a}", "follows": sorted(f"p{b}" for source, b in edges if source == a)} for a in range(400)
    ]


def pairs(rows):
    return {(int(a[1:]), int(b[1:])) for a, b in rows.select("id", "suggestion").rows()}


def test_a_missing_follow_back_is_found_and_explained(cli, pool_of):
    edges = clubs(returned=0.6)
    hidden = {min((a, b) for a, b in edges if a == person and (b, a) in edges) for person in range(0, 400, 8)}
    asked, folder = [f"p{a}" for a, _ in hidden], pool_of(profiles(edges - hidden))
    rows = pl.read_csv(io.StringIO(cli("suggest", *asked, "-n", 5, "-w", folder).out))
    assert len(pairs(rows) & hidden) > 0.85 * len(hidden)
    for a, b, reason in rows.select("id", "suggestion", "reason").rows():
        assert reason.startswith("follows them") == ((int(b[1:]), int(a[1:])) in edges - hidden)

    strangers = pl.read_csv(io.StringIO(cli("suggest", *asked, "--strangers", "-w", folder).out))
    assert len(strangers) == 10 * len(asked)
    assert not {(b, a) for a, b in pairs(strangers)} & (edges - hidden)


@pytest.mark.parametrize("method", METHODS)
def test_strangers_are_never_followers_even_to_fill_a_list(pool_of, method):
    follows = {"me": ["friend"], "new": [], "fan": ["me", "new", "friend"], "friend": ["fan", "far"]}
    folder = pool_of([{"id": id_, "follows": listed} for id_, listed in follows.items()])
    for person in ("me", "new"):
        everyone, strangers = (
            set(suggest(person, method=method, strangers=only, workspace=folder).suggestions["suggestion"])
            for only in (False, True)
        )
        assert "fan" in everyone
        assert strangers == everyone - {"fan"}


@pytest.mark.parametrize("one_way", [0, 10])
def test_among_friends_a_follow_back_gives_no_answer_away(pool_of, one_way):
    edges = clubs(returned=1)
    folder = pool_of(profiles(edges - set(sorted(edges)[::200][:one_way])))
    result = suggest([f"p{a}" for a in range(0, 400, 5)], evaluate=True, workspace=folder)
    assert np.mean([a // 50 == b // 50 for a, b in pairs(result.suggestions)]) > 0.95
    assert result.evaluation.follow_backs_hidden
    assert 0.15 < {each.method: each.recall for each in result.evaluation.methods}["blend"] < 0.5


def test_the_comparison_hides_follow_backs_only_for_strangers(pool_of):
    folder = pool_of(profiles(clubs(returned=0.6)))
    usual, strangers = (
        suggest(evaluate=True, strangers=only, workspace=folder).evaluation for only in (False, True)
    )
    assert (usual.follow_backs_hidden, strangers.follow_backs_hidden) == (False, True)
    assert usual.methods[0].method == "blend"
    assert usual.methods[0].recall > strangers.methods[0].recall + 0.3
