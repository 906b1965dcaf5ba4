import json

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.reading import read_profiles
from classifier.reading.formats.follow_lifting import lift_lists

plain_ids = st.one_of(st.integers(0, 10**25), st.text("ab:9-", min_size=1, max_size=30))
records = st.fixed_dictionaries(
    {"id": st.just("follows")},
    optional={
        "bio": st.sampled_from(['"follows": ["1"]', "back\\", "{[", "é"]),
        "inner": st.just({"follows": ["7"]}),
        "follows": st.none() | st.lists(plain_ids, max_size=5),
    },
)


@given(st.lists(records, min_size=1, max_size=6), st.sampled_from([(",", ":"), (" , ", " : ")]))
def test_lifting_agrees_with_a_json_parser(rows, separators):
    rows.append({"follows": ["last"]})
    rest, lists = lift_lists(
        "\r\n\n".join(json.dumps(row, separators=separators) for row in rows).encode(), "follows"
    )
    assert lists.to_list() == [list(map(str, row.get("follows") or [])) for row in rows]
    emptied = [row | ({"follows": []} if row.get("follows") else {}) for row in rows]
    assert [json.loads(line) for line in rest.splitlines() if line] == emptied


@settings(max_examples=600)
@given(
    st.integers(0, 69),
    st.binary(max_size=2) | st.sampled_from([bytes([mark]) for mark in b'"\\,[]{}\n 0']),
    st.integers(0, 3),
)
def test_damage_is_never_repaired_or_misread(at, added, removed):
    line = b'{"id":"1","follows":["1234567890123456789",250,"abcdefghij"],"bio":"x"}'
    damaged = line[:at] + added + line[at + removed :]
    if (lifted := lift_lists(damaged, "follows")) is None:
        return
    try:
        left = json.loads(lifted[0].decode())
    except ValueError:
        return
    assert json.loads(damaged.decode()).keys() == left.keys()
    assert [list(map(str, json.loads(damaged)["follows"]))] == lifted[1].to_list()


def test_a_large_dump_keeps_unknown_empty_and_odd_follow_lists(tmp_path):
    usual = [str(10**18 + account) for account in range(90)]
    follows = [[usual, None, []][row % 3] for row in range(30_000)]
    follows[25_000] = ["é", "a b"]
    frame = pl.DataFrame({"id": list(map(str, range(30_000))), "follows": follows})
    frame.write_ndjson(tmp_path / "dump.jsonl")
    assert pl.concat(read_profiles(tmp_path / "dump.jsonl", columns=["follows"])).equals(frame)
