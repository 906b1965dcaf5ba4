"""One table reads the same however it was saved."""

import bz2
import csv
import datetime as dt
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from classifier.errors import ClassifierError
from classifier.reading import read_profiles
from classifier.reading.formats import decompression
from classifier.reading.tables import LINE, read_table, read_values

ROWS = [
    {"id": "1500000000000000001", "bio": 'Mère, "slow"; cook\nlab', "follows": ["1500000000000000002", "7"]},
    {"id": "7", "bio": "NA", "follows": []},
    {"id": "007", "bio": None, "follows": None},
]


def essence(rows):
    return [{key: row[key] for key in ROWS[0]} for row in rows]


def table(delimiter=",", header=("id", "bio", "follows"), join=json.dumps, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n", **dialect})
    writer.writerow(header)
    for row in ROWS:
        follows = row["follows"]
        writer.writerow([row["id"], row["bio"], join(follows) if follows else follows])
    return text.getvalue()


LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
TEXTS = {
    "csv": table(),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "pipes": table("|"),
    "crlf": table().replace("\n", "\r\n"),
    "cr": table(lineterminator="\r"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "title and empty rows": "Our sample, May 2026\n\n,,\n" + table() + ",,\n\n",
    "sep line": "sep=;\n" + table(";"),
    "joined files": table().replace("\n7,", "\nid,bio,follows\n7,"),
    "totals": table() + "Total,,3\n",
    "no last newline": table().rstrip("\n"),
    "usual names": table(header=("User ID", " Description", "FRIENDS")),
    **{f"ids between {mark!r}": table(join=mark.join) for mark in (" ", ",", ";", "|", ", ")},
    "python list": table(join=repr),
    "json lines": LINES,
    "json lines, crlf and gaps": "\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "json lines, spaced colons": LINES.replace('": ', '" : '),
    "json lines, numbers": LINES.replace('"1500000000000000001"', "1500000000000000001").replace('"7"', "7"),
    "json array": json.dumps(ROWS),
    "indented array": json.dumps(ROWS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "envelope": json.dumps({"users": ROWS, "next_cursor": 0}),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_forms(read, save, encoding):
    for form, text in TEXTS.items():
        assert essence(read(save("any.txt", text, encoding))) == ROWS, form


@pytest.mark.parametrize(
    ("encoding", "bio"), [("cp1251", "Привет, я мама двоих детей"), ("cp932", "港町でパンを焼いています")]
)
def test_other_code_pages(read, save, encoding, bio):
    assert read(save("p.csv", f"id;bio\n1;{bio}\n", encoding))[0]["bio"] == bio


def test_an_encoding_can_be_named(read, save):
    assert read(save("p.csv", "id,bio\n1,żółć\n", "cp1250"), encoding="cp1250")[0]["bio"] == "żółć"


def test_the_first_accent_may_come_late(read, save, tiny_blocks):
    text = "id,bio\n" + "".join(f"{n},plain\n" for n in range(500)) + "500,crème brûlée à Paris\n"
    assert read(save("p.csv", text, "cp1252"))[-1]["bio"] == "crème brûlée à Paris"


def test_a_stray_byte_does_not_garble_the_rest(read, save):
    rows = read(save("p.csv", "id,bio\n1,架空 👩\n2,a".encode() + b"\xffb\n"))
    assert ([row["bio"] for row in rows], read.counts.repaired) == (["架空 👩", "a\ufffdb"], 1)


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dump/p.jsonl", data)
        archive.writestr("__MACOSX/._p.jsonl", b"\0\5")
    return file.getvalue()


def two_members(data):
    return gzip.compress(data[:50]) + gzip.compress(data[50:])


PACKERS = {
    "gz": two_members,
    "zst": lambda data: decompression.zstd.compress(data),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": zipped,
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_and_their_truncation(read, save, suffix):
    packed = PACKERS[suffix](LINES.encode())
    assert essence(read(save(f"p.{suffix}", packed))) == ROWS
    with pytest.raises(ClassifierError, match=rf"cut\.{suffix}.*cut short"):
        read(save(f"cut.{suffix}", packed[:-9]))


def test_frames_and_parquet(read, tmp_path):
    frame = pl.DataFrame(ROWS)
    frame.write_parquet(tmp_path / "p.parquet")
    for source in (
        frame,
        frame.lazy(),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).set_index("id"),
        tmp_path / "p.parquet",
    ):
        assert essence(read(source)) == ROWS


def test_a_pandas_frame_of_mixed_objects(read):
    frame = pd.DataFrame(
        {"id": [1, "b"], "posts": [["x", {"text": "y"}], float("nan")], "follows": [[2, "c"], []]}
    )
    assert [(row["id"], row["posts"], row["follows"]) for row in read(frame)] == [
        ("1", ["x", "y"], ["2", "c"]),
        ("b", None, []),
    ]


def test_a_pool_frame_reads_back_unchanged(formats):
    first = pl.concat(read_profiles(formats / "bsky_jetstream_v1.jsonl"))
    assert pl.concat(read_profiles(first)).equals(first)


def workbook(path, rows):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("About").write_row(0, 0, ["Notes on", "this file"])
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    return path


def test_a_workbook_with_a_cover_and_a_title(read, tmp_path):
    rows = [["Sample"], [], *csv.reader(io.StringIO(table()))]
    assert essence(read(workbook(tmp_path / "p.xlsx", rows))) == ROWS


def test_numbers_in_a_workbook(read, tmp_path):
    rows = [["id", "text", "date"], [123456789012, "hi", dt.date(2026, 2, 1)]]
    [row] = read(workbook(tmp_path / "p.xlsx", rows))
    assert (row["id"], row["times"]) == ("123456789012", ["2026-02-01T00:00:00+00:00"])
    with pytest.raises(ClassifierError, match=r"line 3: .*rounded"):
        read(workbook(tmp_path / "q.xlsx", [*rows, [1500000000000000001, "hi"]]))


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-05-21T09:30:00Z",
        "2026-05-21T11:30:00.000+02:00",
        "2026-05-21 09:30",
        "2026/05/21 09:30:00",
        "21.05.2026 09:30",
        "21/05/26 09:30",
        "5/21/2026 9:30 AM",
        "Thu May 21 09:30:00 +0000 2026",
        "21 May 2026 09:30",
        "May 21, 2026 9:30",
        1779355800,
        1779355800000,
    ],
)
def test_time_spellings(read, save, spelling):
    [row] = read(save("p.jsonl", [{"id": 1, "posts": [{"text": "x", "time": spelling}]}]))
    assert row["times"] == ["2026-05-21T09:30:00+00:00"]


def test_an_ambiguous_date_is_never_guessed(read, save):
    text = "id,text,date\n1,x,01/02/2026\n"
    with pytest.raises(ClassifierError, match=r"line 2: .*01/02/2026.*--date-order"):
        read(save("p.csv", text))
    assert read(save("p.csv", text), date_order="mdy")[0]["times"][0].startswith("2026-01-02")
    assert read(save("p.csv", text + "2,y,13/02/2026\n"))[0]["times"][0].startswith("2026-02-01")


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n1 3\n4 1\n",
        "# from to\n1\t2\r\n\r\n1\t3\r\n4\t1",
        "% konect\n 1   2\n1 \t3 \n4 1\n",
        "source,target\n1,2\n1,3\n1,2\n4,1\n",
        "Our network\nid_1;id_2\n1;2\n1;3\n4;1\n",
        "followee,follower\n2,1\n3,1\n1,4\n",
        "who,whom\n1,2\n1,3\n4,1\n",
        "1 2 {}\n1 3 {}\n4 1 {}\n",
        '{"from": 1, "to": 2}\n{"from": 1, "to": 3}\n{"from": 4, "to": 1}\n',
        "[[1, 2], [1, 3], [4, 1]]",
    ],
)
def test_edge_list_forms(read, save, text):
    rows = read((), edges=[save("e.txt", text)])
    assert [(row["id"], sorted(row["follows"])) for row in rows] == [("1", ["2", "3"]), ("4", ["1"])]


def test_edges_between_handles_keep_their_first_row(read, save):
    assert [row["id"] for row in read((), edges=[save("e.csv", "ada,bob\nbob,cy\n")])] == ["ada", "bob"]


def test_edges_carry_weights_and_times(read, save):
    for text in ("1 2 1200.5 1779355800\n", "to;from;time;weight\n2;1;21.05.2026 09:30;1.200,5\n"):
        [row] = read((), edges=[save("e.txt", text)])
        assert (row["id"], row["follow_weights"], row["follow_times"][0].timestamp()) == (
            "1",
            [1200.5],
            1779355800,
        )


def test_edges_in_either_direction_join_profiles(read, formats, people):
    users = formats / "x_v1_users.jsonl"
    rows = read(users, edges=[formats / "snap_edges.txt"])
    assert rows == read(users, edges=[formats / "snap_edges_reversed.txt"], reverse_edges=True)
    assert rows[1]["bio"] == people["B"]["bio"]
    assert [row["follows"] and len(row["follows"]) for row in rows] == [4, 2, 1, None, None, 3]


def test_a_small_table_keeps_its_lines(save):
    found = read_table(save("l.csv", 'Labels\n\nID;Gender\n1;"a\nb"\n\n2;\n3\n', "utf-16"), ["gender"])
    assert found.select("ID", "Gender", LINE).rows() == [("1", "a\nb", 4), ("2", None, 7), ("3", None, 8)]


@pytest.mark.parametrize(
    "text", ["1\r\n\r\n 2 \r\n", "id\n1\n2\n", "name;ID\na;1\nb;2\n", "[1, 2]", '{"id": 1}\n{"id": "2"}']
)
def test_lists_of_values(save, text):
    assert read_values(save("ids.txt", text, "utf-8-sig")) == ["1", "2"]


def test_a_listed_value_may_look_like_a_header(save):
    assert read_values(save("tags.txt", "soil\ntags\nid\n")) == ["soil", "tags", "id"]


def test_a_title_may_hold_a_column_name(read, save):
    assert read(save("p.csv", "Sample with id, bio\nid,bio\n1,x\n"))[0]["bio"] == "x"
    assert read((), edges=[save("e.txt", "Who follows whom, May\nada bob\nbob cy\n")])[0]["id"] == "ada"
