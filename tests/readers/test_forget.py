"""A forgotten person leaves no byte behind and does not come back."""

import shutil

import polars as pl
import pytest

from classifier.data.readers import ReadOptions
from classifier.errors import ClassifierError
from classifier.ops.forget import forget
from classifier.ops.ingest import ingest
from classifier.ops.labels_import import import_labels
from classifier.ops.status import status
from classifier.store.workspace import Workspace


def holders(folder, *texts):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(text.encode() in path.read_bytes() for text in texts)]


def test_a_compliance_file_erases_and_keeps_out(cli, formats, people, save, tmp_path):
    space, zuri = tmp_path / "space", people["F"]
    dumps = [formats / name for name in ("twarc2_users.jsonl", "twarc2_timelines.jsonl")]
    ingest(dumps, workspace=space)
    edges = save("e.txt", f"1 {zuri['x_id']} 0.5\n1 2 0.25\n")
    broken = save("broken.jsonl", '{"id": 1}\n{"id": "' + zuri["x_id"] + '", "bio": "' + zuri["bio"])
    ingest(
        [broken, formats / "x_v1_users.jsonl"],
        edges=edges,
        options=ReadOptions(skip_bad_rows=True),
        workspace=space,
    )
    import_labels(
        pl.DataFrame({"id": [zuri["x_id"], "1"], "kind": ["a", "b"]}), label="kind", workspace=space
    )
    save("space/.classifier/derived/cache/words", zuri["bio"])
    save("space/.classifier/pool/left-by-a-kill.arrow", zuri["bio"])
    secrets = (zuri["x_id"], zuri["bio"], zuri["name"], zuri["handle"], *zuri["posts"], people["D"]["x_id"])
    assert len(holders(space, *secrets)) >= 5

    result = cli("forget", formats / "x_compliance_users.jsonl", "404", "-w", space, "--json").json
    assert [result[key] for key in ("profiles", "follows", "answers", "not_in_pool")] == [2, 1, 1, ["404"]]
    assert holders(space, *secrets) == []
    assert Workspace(space).pool().take(["1"], ["follows", "follow_weights"]).rows() == [("1", ["2"], [0.25])]

    again = ingest(dumps, edges=edges, workspace=space)
    assert (again.kept, again.rejected, again.read) == (0, 2, again.merged + 2)
    assert holders(space, *secrets) == []
    assert status(workspace=space).forgotten == 3


def test_ids_of_any_kind_stay_out(tmp_path):
    ids = ["did:web:a.org", "a@b.example", "é", "7", "Z7"]
    frame = pl.DataFrame({"id": [*ids, "z7"], "follows": [[]] * 5 + [[*ids, "17"]]})
    ingest(frame, workspace=tmp_path)
    forget(ids, workspace=tmp_path)
    ingest(frame, workspace=tmp_path)
    assert Workspace(tmp_path).pool().scan().select("id", "follows").collect().rows() == [("z7", ["17"])]


def test_slips_erase_nothing(save, tmp_path):
    dump = save("dump.csv", "id,bio\n1,x\n2,y\n")
    with pytest.raises(ClassifierError, match="not a workspace"):
        forget("1", workspace=tmp_path)
    ingest(dump, workspace=tmp_path)
    for given, message in (
        (dump, "--ids"),
        ("compliance.jsonl", "does not exist"),
        (["1", "1.5E+18"], "rounded"),
    ):
        with pytest.raises(ClassifierError, match=message):
            forget(given, workspace=tmp_path)
    assert len(Workspace(tmp_path).pool()) == 2
    assert forget(save("ids.txt", "1\n"), workspace=tmp_path).profiles == 1
    assert forget(ids_file=dump, workspace=tmp_path).profiles == 1
    assert status(workspace=tmp_path).profiles == 0


def test_a_trained_model_loses_the_account_and_goes_stale(cli, tmp_path):
    star, bio = "7700000000000000077", "zyxwvut quokkaherder"
    crowd = [
        {
            "id": str(n),
            "bio": f"likes {'tea' if n % 2 else 'rum'} a lot",
            "follows": [star, f"club{n % 2}", f"town{n % 5}"],
        }
        for n in range(120)
    ]
    ingest(pl.DataFrame([*crowd, {"id": star, "bio": bio, "follows": ["club0"]}]), workspace=tmp_path)
    labels = pl.DataFrame({"id": [star, *map(str, range(60))], "drink": ["rum", *["rum", "tea"] * 30]})
    import_labels(labels, label="drink", workspace=tmp_path)
    cli("train", "--label", "drink")
    shutil.copytree(tmp_path / "models/drink", tmp_path / "models/.partial-0-drink")
    assert holders(tmp_path / "models/drink", star)
    assert status(workspace=tmp_path).topics

    assert forget(star, workspace=tmp_path).stale_models == ["drink"]
    assert holders(tmp_path, star, *bio.split()) == []
    assert [model.stale for model in status(workspace=tmp_path).models] == [True]
    assert "train --label drink" in cli("status").err
