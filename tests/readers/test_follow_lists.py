"""A later whole follow list stands. Partial lists, pages and edges add up."""

import random

import pytest

from classifier.api.ingest import ingest
from classifier.profiles.pool import Pool
from classifier.workspace import Workspace


def stored(folder, *columns):
    return Pool(Workspace(folder)).take(["1"], columns or ["follows"]).row(0)[1:]


def test_an_account_dropped_from_a_later_list_is_gone(cli, save, tmp_path):
    cli("ingest", save("may.jsonl", [{"id": 1, "follows": [2, 3]}]))
    said = cli("ingest", save("june.csv", "id,follows\n1,2\n")).out
    assert "Nothing new" not in said and "lost follows" in said
    assert stored(tmp_path) == (["2"],)


def test_a_follow_that_stands_keeps_its_weight(save, tmp_path):
    ingest(edges=save("e.txt", "1 2 0.5\n1 3 0.25\n"), workspace=tmp_path)
    ingest(save("p.jsonl", [{"id": 1, "follows": [4, 3]}]), workspace=tmp_path)
    assert stored(tmp_path, "follows", "follow_weights") == (["4", "3"], [None, 0.25])


def test_a_table_of_one_follow_a_row_adds_up(save, tmp_path):
    ingest(save("a.jsonl", [{"id": 1, "follows": [9]}]), workspace=tmp_path)
    ingest(save("b.csv", "id,follows\n1,2\n5,2\n1,3\n"), workspace=tmp_path)
    assert stored(tmp_path) == (["9", "2", "3"],)
    ingest(save("unended.csv", "id,follows\n1,2\n5,2\n1,3"), workspace=tmp_path / "other")
    assert stored(tmp_path / "other") == (["2", "3"],)


def test_score_sees_the_later_list(cli, save, formats):
    model = formats.parents[2] / "models/demo"
    first, later = ([{"id": 1, "follows": list(range(100_001, end))}] for end in (100_200, 100_020))
    old, new = save("old.jsonl", first), save("new.jsonl", later)
    merged, only_new, only_old = (
        cli("score", *files, "--model", model).out for files in ([old, new], [new], [old])
    )
    assert merged == only_new != only_old


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_lists_and_pages_in_one_command_or_many(seed, read, save, tmp_path):
    rng, files, expected = random.Random(seed), [], []
    for number in range(7):
        kind = rng.choice(["whole", "partial", "page", "last page"])
        ids = [str(id_) for id_ in rng.sample(range(2, 12), rng.randrange(4))]
        expected = ids if kind == "whole" else list(dict.fromkeys(expected + ids))
        if "page" in kind:
            record = {"ids": ids, "next_cursor": int(kind == "page")}
        else:
            record = {"id": 1, "follows": ids, "follows_partial": kind == "partial"}
        files.append(save(f"{number}/1.json", [record]))
        ingest(files[-1], workspace=tmp_path / "singly")
    for some in (files[:3], files[3:5], files[5:]):
        ingest(some, workspace=tmp_path / "grouped")
    assert stored(tmp_path / "singly") == stored(tmp_path / "grouped") == (expected,)
    assert read(files)[0]["follows"] == expected
