"""Edge lists: two accounts a row, then perhaps a weight and a time. The header is optional."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import polars as pl

from classifier.errors import ClassifierError
from classifier.profiles.column_names import ALIASES, matching, plain
from classifier.reading.formats.columnar import strings
from classifier.reading.formats.containers import Container
from classifier.reading.formats.delimited import DELIMITERS, delimited_frames, first_lines
from classifier.reading.formats.lines import LineBatch, first_filled
from classifier.reading.formats.records import Numbered
from classifier.reading.layouts import cells
from classifier.reading.layouts.headers import Cells, Header, filled
from classifier.reading.layouts.ids import checked_ids
from classifier.reading.layouts.numbers import numbers
from classifier.reading.layouts.times import MISSING, Clock
from classifier.reading.ledger import LINE, Problems

_SUFFIXES = ("", "id", "nodeid", "node", "user", "userid")
_ENDS = {
    "follower": ("follower", "source", "src", "from", "ego"),
    "followed": (
        "followee",
        "followed",
        "following",
        "follows",
        "friend",
        "target",
        "dst",
        "dest",
        "to",
        "alter",
    ),
}
_ROLES = {end: [name + suffix for name in names for suffix in _SUFFIXES] for end, names in _ENDS.items()}
_ROLES |= {"weight": ["weight", "count", "strength"], "time": [*ALIASES["time"], "followedat", "since"]}
_ANY_END = re.compile(r"(id|node|user|account|vertex)(id)?[12ab]?|u|v")
_COMMENT_MARKS = ("#", "%")
_NUMBER = re.compile(r"'?[0-9][0-9.,]*([eE]\+?[0-9]+)?")


def edge_profiles(container: Container) -> Iterator[pl.DataFrame]:
    """Each batch of edges as the follows of its followers."""
    ledger, source = container.ledger, container.source
    clock = Clock(ledger.options.date_order)
    roles: dict[str, str] = {}
    for rows in _tables(container):
        if rows.is_empty():
            continue
        roles = roles or _roles(rows, source, ledger.options.reverse_edges)
        problems = Problems(rows)
        given = {
            role: rows.get_column(name, default=pl.Series(dtype=pl.String).clear(len(rows)))
            for role, name in roles.items()
        }
        edges = pl.DataFrame(
            {
                name: checked_ids(strings(given[end]), problems, "an edge needs two accounts")
                for name, end in (("id", "follower"), ("follows", "followed"))
            }
        )
        if "weight" in given:
            edges = edges.with_columns(follow_weights=_weights(strings(given["weight"]), problems))
        if "time" in given:
            edges = edges.with_columns(follow_times=cells.timed(given["time"], clock, problems))
        edges = problems.settle(edges, source, ledger)
        distinct = edges.group_by("id", "follows", maintain_order=True).last()
        lists = distinct.group_by("id", maintain_order=True).all()
        profiles = lists.with_columns(follows_partial=False, follows_additive=True)
        ledger.counts.read += len(edges)
        ledger.counts.merged += len(edges) - len(profiles)
        yield profiles


def _weights(text: pl.Series, problems: Problems) -> pl.Series:
    weights = numbers(text)
    fine = weights.is_not_null() | text.str.contains(MISSING).fill_null(True)
    problems.add(text.set(fine, None), "the weight '{}' is not a plain number", "Write weights like 1200.5.")
    return weights.cast(pl.Float32)


def _roles(rows: pl.DataFrame, source: object, reverse: bool) -> dict[str, str]:
    columns = [name for name in rows.columns if name != LINE]
    roles = {role: found[0] for role, names in _ROLES.items() if (found := matching(columns, names))}
    others = [name for name in columns if name not in roles.values() and not name.startswith("column ")]
    others = others or [name for name in columns if name not in roles.values()]
    for end in _ENDS:
        if end not in roles:
            if not others:
                raise ClassifierError(f"{source} is not an edge list.", "Each row needs two accounts.")
            roles[end] = others.pop(0)
    for name in others if columns[0] == "column 1" else ():
        text = strings(rows[name]).drop_nulls()
        values = numbers(text)
        if 2 * values.null_count() < len(text) and not text.str.contains(r"\.\d+\.").any():
            roles.setdefault("time" if (values >= 1e8).all() else "weight", name)
        elif len(text) and text.str.contains(r"\d[-/. ]\w+[-/., ]+\d").all():
            roles.setdefault("time", name)
    return roles | ({"follower": roles["followed"], "followed": roles["follower"]} if reverse else {})


def _tables(container: Container) -> Iterator[pl.DataFrame]:
    if container.kind != "CSV":
        return container.tables(_find_header, _as_objects)
    batches = container.batches()
    first = first_filled(batches)
    batches = chain([first], batches)
    lines = [line.strip() for line in first_lines(first) if not line.lstrip().startswith(_COMMENT_MARKS)]
    # The delimiter that most lines have; of equals, the one least likely to stand inside a cell.
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    written = sum(1 for line in lines if line.strip(DELIMITERS + " "))
    is_rare = 2 * sum(delimiter in line for line in lines) <= written
    if is_rare or (delimiter == "\t" and not any(re.search(r"\t\S+ \S", line) for line in lines)):
        delimiter, batches = " ", map(_single_spaced, batches)
    return delimited_frames(batches, _find_header, container.source, container.ledger, delimiter)


def _as_objects(edges: Iterator[Numbered]) -> Iterator[Numbered]:
    for line, edge in edges:
        if isinstance(edge, list):
            edge = {f"column {number}": cell for number, cell in enumerate(edge, 1)}
        yield line, edge


def _single_spaced(batch: LineBatch) -> LineBatch:
    data = batch.data.replace(b"\t", b" ").replace(b"\r", b"")
    if b":" in data:
        data = re.sub(rb"(-\d\d) (?=\d\d:\d\d)", rb"\1T", data)  # a date and its time are one cell
    if data.startswith(b" ") or any(gap in data for gap in (b"  ", b" \n", b"\n ")):
        data = re.sub(rb"(?m)^ +| +$| +(?= )", b"", re.sub(rb"  +", b" ", data))
    return batch._replace(data=data)


def _find_header(head: Sequence[Cells]) -> Header:
    rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(head) if filled(row)]
    rows = [(number, row) for number, row in rows if not row[0].startswith(_COMMENT_MARKS)]
    widths = Counter(filled(row) for _, row in rows if filled(row) > 1)
    usual = widths.most_common(1)[0][0] if widths else 2
    numeric = [number for number, row in rows if _has_numeric_ends(row, usual)]
    first_numeric = numeric[0] if numeric else len(head)
    for number, row in rows:
        ends = [
            name
            for name in map(plain, row)
            if name in _ROLES["follower"] + _ROLES["followed"] or _ANY_END.fullmatch(name)
        ]
        if len(ends) > 1 and number < first_numeric:
            starts_with_account = plain(row[0]) == ends[0]
            return Header((2, 0), number + 1, row, _COMMENT_MARKS if starts_with_account else ())
    above = [row for number, row in rows if number < first_numeric]
    # Rows of words above rows of numbers are a title or a header. Among other words they are edges.
    titled = numeric and len(above) + len(numeric) == len(rows) and len(above) <= max(len(numeric), 3)
    start = (
        first_numeric if titled else next((number for number, row in rows if 1 < filled(row) <= usual + 1), 0)
    )
    width = max((len(row) for number, row in rows if number >= start and filled(row) > 1), default=2)
    header = above[-1] if titled and above and len(above[-1]) == width else [""] * width
    return Header((1, len(numeric)), start, header, _COMMENT_MARKS)


def _has_numeric_ends(row: Sequence[str], usual_width: int) -> bool:
    ends = [bool(_NUMBER.fullmatch(cell)) for cell in row if cell][:2]
    return ends == [True, True] or (any(ends) and filled(row) == usual_width)
