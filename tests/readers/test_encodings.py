"""A stray byte spoils only itself, and any other encoding is read and named."""

import json

import pytest

from classifier.reading.tables import read_table

BIO = "Mère à Zürich 🐝"


def after_a_stray_byte(stray, plain_rows):
    rows = [f"p{n},plain" for n in range(plain_rows)] + [f"u{n},{BIO}" for n in range(50)]
    return b"id,bio\n0,it" + stray + b"s me\n" + "\n".join(rows).encode()


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xff", b"\x81", b"\xf0\x9f"])
@pytest.mark.parametrize("plain_rows", [0, 1_000, 100_000])
def test_a_stray_byte_spoils_no_later_row(read, save, stray, plain_rows):
    path = save("p.csv", after_a_stray_byte(stray, plain_rows))
    assert [row["bio"] for row in read(path)[-50:]] == [BIO] * 50
    assert read_table(path)["bio"][-1] == BIO


def test_the_command_counts_a_stray_byte(cli, save):
    result = cli("ingest", save("p.csv", after_a_stray_byte(b"\x92", 1_000)), "--json").json
    assert (result["repaired"], result["remarks"]) == (1, {})


def test_a_stray_byte_in_a_json_array_is_counted(read, save):
    text = json.dumps([{"id": 1, "bio": "a?b"}, {"id": 2, "bio": BIO}], ensure_ascii=False)
    rows = read(save("p.json", text.encode().replace(b"?", b"\x92")))
    assert ([row["bio"] for row in rows], read.counts.repaired) == (["a\ufffdb", BIO], 1)


@pytest.mark.parametrize(
    ("encoding", "bio"),
    [
        ("cp1252", "„Spaß“ für 5 € – Mère"),
        ("cp1251", "Привет, я мама двоих детей"),
        ("cp932", "二児の母です。毎日パンを焼いています"),
        ("gb18030", "我是两个孩子的妈妈，喜欢咖啡和书"),
        ("utf-16", BIO),
    ],
)
def test_what_excel_saves_is_read_and_named(read, save, tiny_blocks, encoding, bio):
    rows = read(save("p.csv", "id,bio\r\n" + "".join(f'{n},"{bio}"\r\n' for n in range(300)), encoding))
    assert [row["bio"] for row in rows] == [bio] * 300
    [remark] = read.counts.remarks
    assert encoding in remark and "--encoding" in remark


def test_one_early_quotation_mark_does_not_decide_the_code_page(read, save, tiny_blocks):
    bios = ["it’s me", *["plain"] * 300, *["Привет я мама двоих детей"] * 20]
    text = "id,bio\n" + "".join(f"{n},{bio}\n" for n, bio in enumerate(bios))
    assert [row["bio"] for row in read(save("p.csv", text, "cp1251"))] == bios


@pytest.mark.parametrize(("encoding", "stray"), [("utf-8-sig", b"\x92" * 9), ("utf-16", b"")])
def test_a_byte_order_mark_decides_however_odd_the_text(read, save, encoding, stray):
    bio = "ж✧ξ░é港ا🐝" * 30 if encoding == "utf-16" else "é"
    rows = read(save("p.csv", f"id,bio\n1,{bio}\n2,x".encode(encoding) + stray))
    assert rows[0]["bio"] == bio


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_may_be_cut_into_pieces_inside_an_emoji(read, save, tiny_blocks, encoding):
    bio = "😊" * 300  # one of its bytes is that of a line feed
    rows = read(save("p.csv", "id,bio\n" + "".join(f"{n},{bio}\n" for n in range(12)), encoding))
    assert [row["bio"] for row in rows] == [bio] * 12
