"""Below the header, every row is read or counted."""

import pytest
import xlsxwriter

from classifier.reading.tables import read_table, read_values

PASSED_OVER = "comments, repeated headers and rows of totals passed over"


def test_a_name_may_start_like_a_comment(cli, save):
    path = save("p.csv", '# exported in May\nname,id\n# 1 Dad,1\nAda,2\n"# 1 Mum, too",3\n')
    result = cli("ingest", path, "--json").json
    assert (result["read"], result["profiles"]) == (3, 3)


def test_the_same_among_broken_quotes_and_in_a_workbook(read, save, tmp_path):
    rows = [["bio", "id", "city"], ["# 1 Dad", "1"], ['5" tall', "2", "Oslo"]]
    with xlsxwriter.Workbook(tmp_path / "p.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    for path in (save("p.csv", "\n".join(map(",".join, rows))), tmp_path / "p.xlsx"):
        assert [row["bio"] for row in read(path)] == ["# 1 Dad", '5" tall']


@pytest.mark.parametrize(
    "filler", ["# a note", "# 9,left out by hand", "# one, two, three", '# say,"hello', "id,bio", "Total,2"]
)
def test_what_is_no_data_is_counted(read, save, filler):
    assert [row["id"] for row in read(save("p.csv", f"id,bio\n1,a\n2,b\n{filler}\n"))] == ["1", "2"]
    assert read.counts.remarks == {PASSED_OVER: 1}


def test_comments_among_edges_are_counted(read, save):
    rows = read((), edges=[save("e.txt", "1 2\n# 1 Dad\n% and more\n3 4\n")])
    assert ([row["id"] for row in rows], read.counts.remarks) == (["1", "3"], {PASSED_OVER: 2})


def test_a_label_file_loses_no_answer_and_says_what_it_passed_over(cli, save):
    cli("ingest", save("p.csv", "id,bio\n1,a\n2,b\n"))
    labels = save("l.csv", "name,id,kind\n# 1 Dad,1,person\n# checked twice\nAcme,2,brand\n")
    assert read_table(labels)["id"].to_list() == ["1", "2"]
    assert "passed over: 1" in " ".join(cli("labels", "import", labels, "--label", "kind").err.split())


def test_an_edge_may_start_with_a_name_that_looks_like_a_comment(read, save):
    rows = read((), edges=[save("e.csv", "# May\nname,source,target\n# 1 Dad,1,2\n# a note\n%x,3,4\n")])
    assert ([row["id"] for row in rows], read.counts.remarks) == (["1", "3"], {PASSED_OVER: 1})


def test_a_table_may_start_far_down(read, save):
    assert [row["id"] for row in read(save("p.csv", "\n" * 150 + "id,bio\n1,a\n"))] == ["1"]


def test_a_lone_row_is_no_total(save):
    assert read_values(save("tags.csv", "tag\ntotal\n")) == ["total"]
