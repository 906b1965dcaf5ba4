"""The graph type and its kernels, against networkx and plain sets."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.graph.core.sparse import EITHER, FOLLOWERS, FOLLOWS, MUTUAL, Graph, as_nodes
from classifier.graph.growth.kernels import early_shapes
from classifier.graph.pairs.features import follows_among, pair_features, shortlists
from classifier.graph.suggestions.classic import Walker

SIZE = 12
nodes = st.integers(0, SIZE - 1)
edge_lists = st.lists(st.tuples(nodes, nodes), max_size=70)


def both(edges, size=SIZE, **values):
    reference = nx.DiGraph(edge for edge in edges if edge[0] != edge[1])
    reference.add_nodes_from(range(size))
    return Graph.from_edges(size, *np.array(edges, int).reshape(-1, 2).T, **values), reference


@given(edge_lists)
def test_each_side_holds_the_right_neighbours(edges):
    graph, reference = both(edges)
    for node in range(SIZE):
        out, into = set(reference.succ[node]), set(reference.pred[node])
        for side, expected in {FOLLOWS: out, FOLLOWERS: into, MUTUAL: out & into, EITHER: out | into}.items():
            assert sorted(graph.of(node, side)) == sorted(expected)
            assert set(np.flatnonzero(graph.linked(np.full(SIZE, node), np.arange(SIZE), side))) == expected
    assert (follows_among(graph, np.arange(SIZE)) == nx.to_numpy_array(reference, range(SIZE))).all()


@pytest.mark.parametrize(
    ("method", "peer"),
    [
        ("jaccard", nx.jaccard_coefficient),
        ("adamic_adar", nx.adamic_adar_index),
        ("resource_allocation", nx.resource_allocation_index),
    ],
)
def test_indices_match_networkx(method, peer):
    graph, reference = both(list(nx.gnp_random_graph(60, 0.08, seed=1, directed=True).edges), 60)
    for person in range(60):
        scores = dict(zip(*getattr(Walker(graph), method)(person), strict=True))
        pairs = [(person, other) for other in range(60) if other != person]
        for _, other, expected in peer(reference.to_undirected(), pairs):
            assert scores.get(other, 0) == pytest.approx(expected)


@pytest.mark.parametrize("weighted", [False, True])
def test_pagerank_matches_networkx(weighted):
    edges = list(nx.gnp_random_graph(40, 0.07, seed=2, directed=True).edges)
    weights = np.random.default_rng(0).integers(1, 9, len(edges)) if weighted else None
    graph, reference = both(edges, 40, weights=weights)
    if weighted:
        nx.set_edge_attributes(reference, dict(zip(edges, weights, strict=True)), "weight")
    for person in range(0, 40, 5):
        scores = dict(zip(*Walker(graph).pagerank(person, tolerance=1e-10), strict=True))
        expected = nx.pagerank(reference, personalization={person: 1}, tol=1e-10, max_iter=1000)
        assert {node: scores.get(node, 0) for node in expected} == pytest.approx(expected, abs=1e-5)


@given(edge_lists, nodes, nodes)
def test_a_hidden_edge_reaches_no_feature(edges, a, b):
    if a == b:
        return
    graph, _ = both([*edges, (a, b)])
    person, other = np.array([a]), np.array([b])
    apart = graph.without(person, other)
    assert not apart.linked(person, other)[0]
    assert len(apart.neighbours) == len(graph.neighbours) - 2
    np.testing.assert_allclose(
        pair_features(graph, person, other), pair_features(apart, person, other), atol=1e-5
    )


@given(edge_lists, nodes, nodes, st.booleans(), st.booleans(), st.booleans())
def test_a_hidden_follow_reaches_no_shortlist(edges, a, b, returned, both_ways, strangers):
    if a == b:
        return
    edges = [*edges, (a, b), *[(b, a)] * returned]
    graph, _ = both(edges)
    apart, _ = both([edge for edge in edges if edge != (a, b) and not (both_ways and edge == (b, a))])
    person, other, ways = np.array([a]), np.array([b]), np.array([both_ways])
    assert np.array_equal(graph.without(person, other, both_ways).bounds, apart.bounds)
    hiding = shortlists(graph, person, SIZE, other, strangers, other, ways)
    lacking = shortlists(apart, person, SIZE, other, strangers, np.array([-1]), ways)
    assert (hiding.accounts == lacking.accounts).all()
    np.testing.assert_allclose(hiding.features, lacking.features, atol=1e-4)


def test_a_hidden_edge_does_not_shift_the_sample_of_a_celebritys_followers():
    random = np.random.default_rng(0)
    edges = [(fan, 0) for fan in range(1, 3000)] + [*map(tuple, random.integers(1, 3000, (20_000, 2)))]
    graph, _ = both(edges, 3000)
    for a, b in np.array([[[0], [7]], [[7], [0]]]):
        np.testing.assert_allclose(
            pair_features(graph, a, b), pair_features(graph.without(a, b), a, b), atol=1e-5
        )


@given(edge_lists, st.lists(nodes, min_size=2, unique=True), st.integers(0, 70))
def test_early_shapes_match_networkx_as_of_a_time(edges, adopters, until):
    edges = list(dict.fromkeys(edges))
    graph, _ = both(edges, times=np.arange(len(edges)))
    _, then = both(edges[: until + 1])
    shapes, followers = early_shapes(
        graph.bounds, graph.neighbours, graph.times, as_nodes([adopters]), np.array([until])
    )
    sizes = [len(part) for part in nx.weakly_connected_components(then.subgraph(adopters))]
    reach = {follower for adopter in adopters for follower in then.pred[adopter]} - set(adopters)
    assert shapes[0].tolist() == [
        then.subgraph(adopters).size(),
        sizes.count(1),
        len(sizes),
        max(sizes),
        len(reach),
    ]
    assert followers[0].tolist() == [then.in_degree(adopter) for adopter in adopters]
