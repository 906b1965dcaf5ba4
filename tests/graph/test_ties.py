import itertools
import math

import numpy as np
import polars as pl
import pytest

from classifier.api.graph.ties import ties
from classifier.errors import ClassifierError
from classifier.graph.core.index import GraphIndex
from classifier.graph.core.sparse import EITHER, FOLLOWERS, FOLLOWS, MUTUAL
from classifier.graph.pairs import factors
from classifier.graph.ties import shared_tags
from classifier.graph.ties.examples import TieData
from classifier.graph.ties.model import TieModel
from classifier.invented.population import population
from classifier.workspace import Workspace


def sample(folder):
    index = GraphIndex(Workspace(folder))
    data = TieData(index.follows, EITHER, index.hashtags)
    return index, data, data.sharing_pairs(np.random.default_rng(9))


def test_finds_ties_that_were_removed_from_the_dump(cli, demo, people, pool_of, tmp_path):
    index, _, pairs = sample(demo)
    rows = np.r_[:200, -200:0]
    a, b = index.ids(pairs.a[rows]).to_list(), index.ids(pairs.b[rows]).to_list()
    gone = {*zip(a, b, strict=True), *zip(b, a, strict=True)}
    follows = [
        [f for f in listed or [] if (id_, f) not in gone] for id_, listed in people["id", "follows"].rows()
    ]
    folder = pool_of(people.with_columns(follows=pl.Series(follows)))
    pl.DataFrame({"A": [*a, b[0], a[0], a[0]], "B": [*b, a[0], "nobody", a[0]]}).write_csv(
        tmp_path / "pairs.csv"
    )

    assert "nobody" in cli("ties", "pairs.csv", "-o", "out.csv", "-w", folder).err
    written = pl.read_csv(tmp_path / "out.csv", schema_overrides={"a": pl.String, "b": pl.String})
    assert written.columns == ["a", "b", "probability"]
    assert written["a"].to_list()[:400] == a
    chances = written["probability"]
    assert ((chances[:400] > 0.5).to_numpy() == pairs.tied[rows]).mean() > 0.78
    assert chances[:400].mean() == pytest.approx(0.5, abs=0.06)
    assert chances[400:].to_list() == [pytest.approx(chances[0], abs=1e-5), None, None]


@pytest.mark.parametrize("side", [EITHER, MUTUAL])
def test_features_ignore_the_pairs_own_edge_and_hashtags_only_ignores_all(demo, side):
    index, data, pairs = sample(demo)
    tastes = factors.fit(index.hashtags.graph)

    def features(graph, hashtags_only, rows):
        return TieModel(TieData(graph, side, data.tags), tastes, hashtags_only).features(
            pairs.a[rows], pairs.b[rows]
        )

    for row in range(15):
        apart = data.graph.without(pairs.a[[row]], pairs.b[[row]])
        np.testing.assert_allclose(
            features(data.graph, False, [row]), features(apart, False, [row]), atol=1e-5
        )
    thinned, rows = data.graph.without(pairs.a, pairs.b), slice(50)
    assert (features(data.graph, True, rows) == features(thinned, True, rows)).all()
    assert (features(data.graph, False, rows) != features(thinned, False, rows)).any()


def test_hashtag_features_match_their_definitions(demo):
    _, data, pairs = sample(demo)
    assert pairs.tied.mean() == 0.5
    assert (data.graph.linked(pairs.a, pairs.b) == pairs.tied).all()
    a, b, tags = pairs.a[::97], pairs.b[::97], data.tags.graph
    common = shared_tags.shared(data.tags, a, b)
    found = np.column_stack(list(shared_tags.size_features(common).values()))
    edges = shared_tags.edges_among_others(data.graph, EITHER, data.tags, a, b, shared_tags.smallest(common))
    for row, pair in enumerate(zip(a, b, strict=True)):
        users = [
            set(tags.of(tag, FOLLOWERS)) for tag in np.intersect1d(*(tags.of(end, FOLLOWS) for end in pair))
        ]
        sizes = [len(group) for group in users]
        rare = sum(1 / size for size in sizes), sum(1 / math.log(size) for size in sizes)
        assert found[row] == pytest.approx([len(sizes), min(sizes), max(sizes), np.mean(sizes), *rare])
        others = min(users, key=len) - set(pair)
        assert edges[row] == sum(len(others & set(data.graph.of(user, FOLLOWS))) for user in others)


def test_the_study_reports_models_features_and_the_curve(cli, pool_of, tmp_path):
    study = cli("ties", "--json", "--html", "page.html", "-w", pool_of(population(400))).json["evaluation"]
    auc = {model["features"]: model["auc"] for model in study["models"]}
    assert auc["hashtags and graph"] > auc["hashtag sizes"] + 0.1 > 0.6
    assert len(study["single_features"]) == 7
    curve = [band["probability"] for band in study["by_smallest_size"] if band["pairs"] > 100]
    assert curve[0] > curve[-1]
    assert "<img" in (tmp_path / "page.html").read_text()


def test_mentions_become_edges_at_the_threshold(pool_of):
    posts = ["@Bo hi @bo", "again @bo, and @cy", "mail me@cy.example", "@stranger", "@ann"]
    folder = pool_of(
        [{"id": "1", "handle": "ann", "posts": posts}, {"id": "2", "handle": "@BO"}, {"id": "cy"}]
    )
    index = GraphIndex(Workspace(folder))
    assert [index.mentions(least).of(0, FOLLOWS).tolist() for least in (1, 2, 3)] == [[1, 2], [1], []]


def test_a_threshold_keeps_the_heavier_follows(pool_of):
    index = GraphIndex(Workspace(pool_of([{"id": "me"}], "source,target,weight\nme,a,1\nme,b,3\nme,c,5\n")))
    assert index.ids(index.network("follow", 3).of(0, FOLLOWS)).to_list() == ["b", "c"]


@pytest.mark.parametrize(("graph", "threshold"), [("mutual", 1), ("mention", 2)])
def test_other_graphs_score_their_own_ties_higher(demo, graph, threshold):
    index = GraphIndex(Workspace(demo))
    network, side = (index.follows, MUTUAL) if graph == "mutual" else (index.mentions(threshold), EITHER)
    a = np.flatnonzero(network.degrees(side))[:60]
    b = network.draw(a, side, np.random.default_rng(0))
    pairs = [
        *zip(index.ids(a), index.ids(b), strict=True),
        *zip(index.ids(a), index.ids(b[::-1]), strict=True),
    ]
    chances = ties(pairs, graph=graph, threshold=threshold, workspace=demo).pairs["probability"]
    assert chances[:60].mean() > chances[60:].mean() + 0.1


def test_without_hashtags_the_graph_alone_predicts(pool_of):
    cliques = [[f"{club}-{member}" for member in range(6)] for club in range(30)]
    folder = pool_of([{"id": id_, "follows": clique} for clique in cliques for id_ in clique])
    inside, across = ties([("0-0", "0-1"), ("0-0", "1-1")], workspace=folder).pairs["probability"]
    assert inside > 0.8 > 0.2 > across
    for options in ({}, {"pairs": [("0-0", "0-1")], "hashtags_only": True}):
        with pytest.raises(ClassifierError, match="no hashtags"):
            ties(**options, workspace=folder)


def test_says_what_is_missing(pool_of, tmp_path):
    folder = pool_of([{"id": a, "posts": ["#x"], "follows": [b]} for a, b in itertools.pairwise("abcd")])
    for options, message in [
        ({}, "Too few people"),
        ({"pairs": [("a", "c")]}, "Too little"),
        ({"graph": "mutual"}, "returned"),
        ({"graph": "mention"}, "No post mentions"),
        ({"threshold": 2}, "no weights"),
    ]:
        with pytest.raises(ClassifierError, match=message):
            ties(**options, workspace=folder)
    for text, message in [
        ("a,b\n1,2\n3,\n", "line 3: the pair has only one id"),
        ("a,b\n1.23457E+17,2\n", "line 2: .* rounded"),
        ("x,y\n1,2\n", "no columns a and b"),
        ("a,b\n", "no pairs"),
        ("a,b\nx,y\n", "Not in the pool"),
    ]:
        (tmp_path / "pairs.csv").write_text(text)
        with pytest.raises(ClassifierError, match=message):
            ties(tmp_path / "pairs.csv", workspace=folder)
