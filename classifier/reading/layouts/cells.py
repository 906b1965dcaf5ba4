"""Cells that hold lists: follows, the details of follows, and posts."""

from contextlib import suppress
from typing import Any

import polars as pl
from polars.exceptions import PolarsError

from classifier.profiles.column_names import ALIASES, POST_TEXT, matching
from classifier.profiles.schema import POST
from classifier.reading import limits
from classifier.reading.formats.columnar import searchable, strings
from classifier.reading.formats.records import DECODER, dump
from classifier.reading.layouts.ids import DAMAGE_HINT, DAMAGED, damage_message, tidy_ids
from classifier.reading.layouts.times import MISSING, TIME_HINT, Clock
from classifier.reading.ledger import Problems

STRINGS = pl.List(pl.String)
_RAW_POSTS = pl.List(pl.Struct({"text": pl.String, "time": pl.String}))
_ITEM = r""""[^"]*"|'[^']*'|[^\s,;|\[\](){}]+"""
_UNTIDY = ("[ .+]", "['={]", r"[\t\r\[]")  # up to three bytes are searched for at the speed of memory
_RETWEET = r"^RT @\w+:"


def flat(lists: pl.Series) -> pl.Series:
    return lists.explode(empty_as_null=False, keep_nulls=False)


def regroup(items: pl.Series, like: pl.Series) -> pl.Series:
    """Put `items` back into lists as long as those of `like`."""
    lengths = like.list.len()
    if len(items) == len(like) and (lengths == 1).all(ignore_nulls=False):
        return items.reshape((-1, 1)).arr.to_list()
    rows = pl.int_range(len(like), eager=True).repeat_by(lengths.fill_null(0))
    groups = pl.DataFrame({"row": flat(rows).set_sorted(), "item": items}).group_by(
        "row", maintain_order=True
    )
    lists = pl.concat([pl.Series("item", [[]], pl.List(items.dtype)), groups.all()["item"]])
    return lists.gather((lengths > 0).cum_sum() * (lengths > 0))


def _blanked(cells: pl.Series) -> pl.Series:
    return cells.set(cells.str.contains(MISSING).fill_null(False), None)


def string_lists(cells: pl.Series, problems: Problems) -> pl.Series:
    """A list, a JSON or Python list as text, or items between separators. An empty cell is null."""
    if isinstance(cells.dtype, pl.Array):
        cells = cells.arr.to_list()
    if cells.dtype == STRINGS:
        return cells
    if isinstance(cells.dtype, pl.List):
        return regroup(strings(flat(cells)), cells)
    cells = _blanked(strings(cells)).str.strip_chars()
    cut = cells.str.starts_with("[") & ~cells.str.ends_with("]")
    problems.add_where(
        cut, f"the list in '{_shown(cells.name)}' does not end", "A spreadsheet may have cut it."
    )
    cells = _uncrowded(cells, r"[\s,;|]+", problems)
    if cells.str.starts_with("[").all() and not cells.str.contains(r"[0-9][.eE][+0-9]+\s*[,\]]").any():
        with suppress(PolarsError):
            return cells.str.json_decode(STRINGS)
    if not cells.str.contains(r"""[\t\n\["'({]""").any():
        marks = [mark for mark in " ,;|" if cells.str.contains(mark, literal=True).any()] or [" "]
        if len(marks) == 1 and not cells.str.contains(marks[0] * 2, literal=True).any():
            return cells.str.strip_chars(marks[0]).str.split(marks[0])
    objects = cells.str.contains(r"""^\[?\s*\{\s*["'][^"']*["']\s*:""").fill_null(False)
    items = cells.str.replace(r"^c\(|^character\(0\)$", "").str.extract_all(_ITEM)
    items = items.list.eval(pl.when(pl.element() != "null").then(pl.element().str.strip_chars("\"'")))
    whole = cells.str.strip_prefix("[").reshape((-1, 1)).arr.to_list() if len(cells) else items
    return pl.select(pl.when(objects).then(whole).otherwise(items)).to_series()


def _uncrowded(cells: pl.Series, separator: str, problems: Problems) -> pl.Series:
    """Without cells that hold too many values to be worth splitting."""
    if not (cells.str.len_bytes() > limits.VALUES_A_LINE).any():
        return cells
    crowded = cells.str.count_matches(separator) > limits.VALUES_A_LINE
    problems.add_where(crowded, limits.TOO_MANY_VALUES)
    return cells.set(crowded.fill_null(False), None)


def _shown(name: str) -> str:
    return name.replace("{", "{{").replace("}", "}}")


def all_tidy(joined_ids: pl.Series) -> bool:
    text = searchable(joined_ids)
    return not any(text.str.contains(marks).any() for marks in _UNTIDY)


def follow_lists(cells: pl.Series, problems: Problems, known_tidy: bool = False) -> pl.Series:
    """Tidy ids. An item that is no id stays as null, so that weights and times keep their places."""
    lists = string_lists(cells, problems)
    too_many = f"a profile has more than the limit of {limits.FOLLOWS:,} follows"
    problems.add_where(lists.list.len() > limits.FOLLOWS, too_many)
    items = flat(lists)
    if items.str.len_bytes().min() != 0 and (known_tidy or all_tidy(items.str.join(""))):
        return lists
    lists = lists.list.eval(tidy_ids(pl.element()))
    for pattern, problem, hint in (
        (DAMAGED, damage_message("{}"), DAMAGE_HINT),
        (r"^[{\[]", "follows must be a list of ids, but holds {}", ""),
    ):
        bad = pl.element().filter(pl.element().str.contains(pattern))
        problems.add(lists.list.eval(bad).list.first(), problem, hint)
    return lists


def timed(values: pl.Series, clock: Clock, problems: Problems, like: pl.Series | None = None) -> pl.Series:
    """`values` as times: one a row, or the items of the lists `like`."""
    times, unread = clock.read(values)
    if unread.null_count() < len(unread):
        unread = unread if like is None else regroup(unread, like).list.drop_nulls().list.first()
        problems.add(unread, "the time '{}' is unreadable or ambiguous", TIME_HINT)
    return times


def post_lists(cells: pl.Series, clock: Clock, problems: Problems) -> pl.Series:
    """Posts as strings or objects, in a list or in JSON text; or the text of a single post."""
    if isinstance(cells.dtype, pl.Array):
        cells = cells.arr.to_list()
    if not isinstance(cells.dtype, pl.List):
        cells = _decoded_posts(strings(cells), problems)
    too_many = f"a profile has more than the limit of {limits.POSTS:,} posts"
    problems.add_where(cells.list.len() > limits.POSTS, too_many)
    items = flat(cells)
    text, time = items, pl.repeat(None, len(items), eager=True)
    if isinstance(items.dtype, pl.Struct):
        parts = items.struct.unnest()
        texts = [strings(parts[name]) for name in matching(parts.columns, POST_TEXT)]
        text = pl.select(pl.coalesce(texts)).to_series() if texts else time.cast(pl.String)
        if not texts or text.null_count() == len(text) > items.null_count():
            problems.add_where(cells.list.len() > 0, "a post has no 'text'")
        times = [
            timed(parts[name], clock, problems, cells) for name in matching(parts.columns, ALIASES["time"])
        ]
        time = pl.select(pl.coalesce(times)).to_series() if times else time
    return own_posts(regroup(posts_of(strings(text), time), cells))


def posts_of(text: pl.Series, time: pl.Series) -> pl.Series:
    return pl.DataFrame({"text": text, "time": time}).to_struct().cast(POST)


def own_posts(posts: pl.Series) -> pl.Series:
    """Without empty posts, or retweets, which someone else wrote."""

    def is_own(text: Any) -> Any:
        return (text != "") & ~text.str.contains(_RETWEET)

    if is_own(flat(posts).struct.field("text")).fill_null(False).all():
        return posts
    return posts.list.filter(is_own(pl.element().struct.field("text")))


def _decoded_posts(cells: pl.Series, problems: Problems) -> pl.Series:
    cells = _uncrowded(cells.set((cells == "").fill_null(False), None), ",", problems)
    listed = cells.str.contains(r"""^\s*(\[\s*([\]{"']|null)|\{\s*")""")
    if not listed.any():
        return pl.select(pl.when(cells.is_not_null()).then(pl.concat_list(cells))).to_series()
    string = r'"(?:[^"\\]|\\.)*"'
    post = rf'\{{"text": ?{string}(, ?"time": ?({string}|null))?\}}'
    for item, dtype in ((string, STRINGS), (post, _RAW_POSTS)):
        if cells.str.contains(rf"^\[({item}(, ?{item})*)?\]$").all():
            with suppress(PolarsError):
                return cells.str.json_decode(dtype)
    decoded = [
        _posts_in(cell) if is_list else cell and [{"text": cell}]
        for cell, is_list in zip(cells, listed, strict=True)
    ]
    broken = pl.Series([posts is None for posts in decoded]) & cells.is_not_null()
    problems.add_where(broken, f"the list in '{_shown(cells.name)}' is not valid JSON")
    return pl.Series([dump(posts).decode() for posts in decoded]).str.json_decode(_RAW_POSTS)


def _posts_in(cell: str) -> list[dict[str, Any]] | None:
    import ast

    try:
        try:
            posts = DECODER.decode(cell)
        except ValueError:
            posts = ast.literal_eval(cell.strip()[: limits.LINE_BYTES // 16])  # pandas writes lists so
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        # A post may itself start with a bracket. A list that is cut short has a quote left open.
        return (
            None
            if cell.lstrip().startswith("[{") or cell.count('"') % 2 or '",' in cell
            else [{"text": cell}]
        )
    return [_post(post) for post in (posts if isinstance(posts, list) else [posts])]


def _post(post: Any) -> dict[str, Any]:
    if not isinstance(post, dict):
        return {"text": post}
    if post.keys() <= {"text", "time"}:
        return post
    keys = [key for key, value in post.items() if isinstance(key, str) and value is not None]
    roles = {"text": POST_TEXT, "time": ALIASES["time"]}
    return {role: post[key] for role, aliases in roles.items() for key in matching(keys, aliases)[:1]}
