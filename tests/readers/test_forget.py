"""A forgotten person leaves no byte behind and does not come back."""

import os
import random
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest

from classifier.api.forget import forget
from classifier.api.ingest import ingest
from classifier.api.labels.importing import import_labels
from classifier.api.status import status
from classifier.api.train import train
from classifier.errors import ClassifierError
from classifier.model.trained import Model
from classifier.profiles.forgotten import Forgotten
from classifier.profiles.pool import Pool
from classifier.reading import ReadOptions
from classifier.workspace import Workspace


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
    save("space/.partial-0123abcd-batch.csv", zuri["bio"])
    secrets = (zuri["x_id"], zuri["bio"], zuri["name"], zuri["handle"], *zuri["posts"], people["D"]["x_id"])
    assert len(holders(space, *secrets)) >= 5

    result = cli("forget", formats / "x_compliance_users.jsonl", "404", "-w", space, "--json", code=1).json
    assert [result[key] for key in ("profiles", "follows", "answers", "not_in_pool")] == [2, 1, 1, ["404"]]
    assert holders(space, *secrets) == []
    assert Pool(Workspace(space)).take(["1"], ["follows", "follow_weights"]).rows() == [("1", ["2"], [0.25])]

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
    assert Pool(Workspace(tmp_path)).scan().select("id", "follows").collect().rows() == [("z7", ["17"])]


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
    assert len(Pool(Workspace(tmp_path))) == 2
    assert forget(save("ids.txt", "1\n"), workspace=tmp_path).profiles == 1
    assert forget(ids_file=dump, workspace=tmp_path).profiles == 1
    assert status(workspace=tmp_path).profiles == 0


def test_handles_match_in_any_case(cli, save, tmp_path):
    rows = "id,handle,follows\n1,User3,\n2,@Ada,1 3\n3,7,\n4,twin,\n5,TWIN,\n7,z,\n"
    ingest(save("p.csv", rows), workspace=tmp_path)
    assert "4, 5" in cli("forget", "@user3", "@twin", code=1).err
    assert len(Pool(Workspace(tmp_path))) == 6
    assert "Accounts forgotten: 3" in cli("forget", "@uSER3", "1", "ada", "@7").out
    ingest(tmp_path / "p.csv", workspace=tmp_path)
    assert Pool(Workspace(tmp_path)).ids.to_list() == ["4", "5", "7"]


@pytest.mark.parametrize("name", ["@ADA", "Ada", "ada"])
def test_a_handle_that_serves_as_an_id_goes_in_every_spelling(name, save, tmp_path):
    ingest(save("p.csv", "handle,follows\nAda,bob\nbob,ada cy\ncy,@Ada\n"), workspace=tmp_path)
    erased = forget(name, workspace=tmp_path)
    assert (erased.ids, erased.profiles, erased.follows) == (1, 1, 2)
    assert holders(tmp_path / ".classifier/pool", "Ada", "adacy") == []


def test_the_count_and_the_exit_code_tell_who_was_there(cli, save, tmp_path):
    ingest(save("p.csv", "id,follows\n1,9\n2,\n3,\n"), workspace=tmp_path)
    import_labels(pl.DataFrame({"id": ["2", "8"], "kind": ["a", "b"]}), label="kind", workspace=tmp_path)
    nobody = cli("forget", "404", "@nobody", code=1)
    assert "Accounts forgotten: 0" in nobody.out and "404, @nobody" in nobody.err
    assert cli("forget", "1", "405", "--json", code=1).json["ids"] == 1
    again = cli("forget", "1", save("ids.txt", "8\n3\n406\n"), "--json").json
    assert (again["ids"], again["already_forgotten"], again["not_found"]) == (2, 1, [])
    assert forget(save("ids.txt", "407\n"), workspace=tmp_path).not_found == [str(tmp_path / "ids.txt")]


@pytest.mark.parametrize("option", [(), ("--ids",)])
def test_a_compliance_file_of_posts_is_not_counted_as_accounts(option, cli, formats, tmp_path):
    ingest(formats / "twarc2_timelines.jsonl", workspace=tmp_path)
    refused = cli("forget", *option, formats / "faults/x_compliance_tweets.jsonl", code=1)
    assert "Nothing was erased" in refused.err and "lists posts" in refused.err and not refused.out
    assert status(workspace=tmp_path).forgotten == 0


def test_no_file_is_deleted_while_it_is_mapped(save, tmp_path, monkeypatch):
    """Windows refuses to, where Linux does not mind."""
    if sys.platform != "linux":
        pytest.skip("reads Linux's list of mapped files")

    def unlink(path, **options):
        if str(Path(path).resolve()) in Path("/proc/self/maps").read_text():
            raise PermissionError(13, "The file is in use", str(path))
        os.remove(path, **options)

    ids = [f"did:plc:someone{number}" for number in range(3)]
    ingest(pl.DataFrame({"id": ids, "follows": [ids] * 3}), workspace=tmp_path)
    held = Pool(Workspace(tmp_path)).take(ids), list(Pool(Workspace(tmp_path)).chunks())
    monkeypatch.setattr(os, "unlink", unlink)
    forget(ids[0], workspace=tmp_path)
    assert holders(tmp_path, ids[0]) == []
    assert held[0].equals(held[1][0])


def test_no_byte_stays_whatever_part_held_it(save, tmp_path, tiny_blocks):
    rng = random.Random(4)
    ids = [f"<{number}>" for number in range(60)]
    for wave in range(3):
        rows = [
            {"id": id_, "follows": rng.sample(ids, 3), "posts": [f"post {wave} of {id_}"]}
            | dict.fromkeys(("bio", "handle", f"field of {id_}"), f"long text {wave} of {id_}")
            for id_ in rng.sample(ids, 40)
        ]
        ingest(save("dump.jsonl", rows), workspace=tmp_path / "space")
    for gone in (ids[:1], ids[20:27], ids[-30:]):
        assert holders(tmp_path / "space", *gone)
        forget(gone, workspace=tmp_path / "space")
        assert holders(tmp_path / "space", *gone) == []


STAR, TRIO = "did:plc:star", ["0", "2", "4"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Everyone follows the star, whose rare word one other person uses. Three share another word."""
    folder = tmp_path_factory.mktemp("trained")
    crowd = [
        {
            "id": str(n),
            "bio": f"likes {'tea' if n % 2 else 'rum'} a lot" + " wombatry" * (str(n) in TRIO),
            "follows": [STAR, f"club{n % 2}", f"town{n % 5}", *["theirclub"] * (str(n) in TRIO)],
        }
        for n in range(120)
    ]
    crowd[6]["bio"] += " quokkaherder"
    star = {"id": STAR, "bio": "zyxwvut quokkaherder", "follows": ["club0"]}
    labels = pl.DataFrame({"id": [STAR, *map(str, range(60))], "drink": ["rum", *["rum", "tea"] * 30]})
    train(pl.DataFrame([*crowd, star]), label="drink", labels=labels, workspace=folder)
    return folder


@pytest.mark.parametrize("by", ["forget", "deleted", "takendown"])
def test_a_trained_model_loses_the_account_and_goes_stale(by, trained, cli, save, tmp_path):
    space = shutil.copytree(trained, tmp_path / "space")
    shutil.copytree(space / "models/drink", space / "models/.partial-0-drink")
    for place in ("models/drink", ".classifier/derived"):
        assert holders(space / place, STAR) and holders(space / place, "quokkaherder")

    if by == "forget":
        assert forget(STAR, workspace=space).stale_models == ["drink"]
    else:
        event = {"did": STAR, "time_us": 1, "kind": "account", "account": {"active": False, "status": by}}
        said = cli("ingest", save("events.jsonl", [event]), "-w", space).out
        assert "erased from the labels: 1" in said and "stale" in said
    assert holders(space, STAR, "zyxwvut") == []
    assert [path.parent.name for path in holders(space, "quokkaherder")] == ["pool"]
    assert [model.stale for model in status(workspace=space).models] == [True]
    assert "train --label drink" in cli("status", "-w", space).err


def test_one_at_a_time_equals_together(trained, tmp_path):
    singly, together = (shutil.copytree(trained, tmp_path / name) for name in ("singly", "together"))
    forget(TRIO, workspace=together)
    for id_, stays in zip([TRIO[0], *TRIO], [True, True, False, False], strict=True):
        forget(id_, workspace=singly)
        assert [bool(holders(singly / "models", token)) for token in ("wombatry", "theirclub")] == [stays] * 2
    one, other = (
        {file.name: file.read_bytes() for file in space.glob("models/*/*")} for space in (singly, together)
    )
    assert one == other
    assert "rum" in Model.load(singly / "models/drink").featurizer.vocabulary("bio").names


def test_forgetting_nobody_leaves_topics_and_models(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    assert forget("404", workspace=tmp_path).not_found == ["404"]
    after = status(workspace=tmp_path)
    assert after.topics and not after.models[0].stale


@pytest.mark.parametrize("handle", ["User3", "Long_Name3", "Ada.bsky.social"])
def test_a_handle_that_serves_as_an_id_stays_out_in_every_spelling(handle, cli, save, tmp_path):
    ingest(save("p.csv", f"handle,bio\n{handle},x\nbob,y\n"), workspace=tmp_path)
    for _ in range(2):
        cli("forget", f"@{handle.lower()}")
    cli("forget", "@Later", code=1)
    for name in (handle.lower(), f"@{handle}", handle.upper(), "Later"):
        ingest(save("q.csv", f"handle,bio,follows\n{name},x,bob\nbob,y,{name}\n"), workspace=tmp_path)
        assert Pool(Workspace(tmp_path)).ids.to_list() == ["bob"]
    assert holders(tmp_path / ".classifier", handle, "Later") == []
    assert status(workspace=tmp_path).forgotten == 1


def test_a_stored_list_of_format_3_keeps_ids_and_handles_out():
    forgotten = Forgotten(Path(__file__).parents[1] / "fixtures/stored/forgotten-3")
    assert set(forgotten.among(pl.Series(["Z7", "z7", "@ADA", "ada", "bob"]))) == {"Z7", "@ADA", "ada"}


def test_a_word_goes_though_its_users_have_since_dropped_it(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    ingest(pl.DataFrame({"id": TRIO, "bio": ["likes rum"] * 3}), workspace=tmp_path)
    assert holders(tmp_path / "models", "wombatry")
    forget(TRIO, workspace=tmp_path)
    assert holders(tmp_path / "models", "wombatry") == []
    assert holders(tmp_path / "models", "quokkaherder")


def test_only_the_rejected_rows_that_name_them_go(cli, save, tmp_path):
    broken = ['{"id": 2, "bio": "first', '{"handle": "ADA", "bio": "second', '{"id": 14242420, "bio": "third']
    save("p.jsonl", "\n".join(['{"id": 2, "handle": "Ada"}', '{"id": 4}', *broken, '{"id": 5}']))
    cli("ingest", "p.jsonl", "--skip-bad-rows")
    rejects = tmp_path / "rejected-rows.jsonl"
    before = rejects.read_text().splitlines()
    cli("forget", "424242", code=1)
    assert rejects.read_text().splitlines() == before
    cli("forget", "2", "5")
    assert rejects.read_text().splitlines() == [before[2]]
