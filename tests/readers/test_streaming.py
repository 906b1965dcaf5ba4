"""Where a file is cut into pieces, or cut short, changes nothing that can be read."""

import csv
import gzip
import json
import random
import zlib

import pytest

from classifier.reading.tables import read_values


def test_a_value_in_an_array_may_lie_across_two_pieces(save, tiny_blocks):
    ids = [10**17 + n for n in range(500)]
    assert read_values(save("ids.json", json.dumps(ids))) == list(map(str, ids))


@pytest.mark.parametrize("seed", range(5))
def test_every_whole_line_of_a_cut_archive_is_kept(read, save, tmp_path, tiny_blocks, seed):
    rng = random.Random(seed)
    packed = gzip.compress("".join(f'{{"id": {rng.getrandbits(60)}}}\n' for _ in range(600)).encode())
    cut = packed[: rng.randrange(100, len(packed) - 10)]
    whole = zlib.decompressobj(wbits=31).decompress(cut).split(b"\n")[:-1]
    rows = read(save("p.gz", cut), skip_bad_rows=True, rejects=tmp_path / "bad")
    assert [int(row["id"]) for row in rows] == [json.loads(line)["id"] for line in whole]
    assert json.loads((tmp_path / "bad").read_text())["line"] == len(whole) + 1


def test_a_cut_archive_in_a_pipe_is_noticed(cli, formats):
    cut = (formats / "faults/truncated.jsonl.gz").read_bytes()
    assert "standard input, line 6" in cli("ingest", "-", stdin=cut, code=1).err


def test_a_long_cell_is_read_and_the_csv_module_is_left_as_it_was(read, save):
    bio = '5" ' + "x" * 200_000
    assert read(save("p.csv", f"id,bio\n1,{bio}\n"))[0]["bio"] == bio
    assert csv.field_size_limit() < len(bio)
