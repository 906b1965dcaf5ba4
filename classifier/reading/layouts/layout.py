"""From a table with any column names to profiles."""

from collections.abc import Collection

import orjson
import polars as pl

from classifier.errors import ClassifierError
from classifier.profiles.column_names import ALIASES, FOLLOW_MARKS, Names, plain
from classifier.profiles.fields import fields_of, source_key
from classifier.profiles.schema import FIELDS, PROFILE, profile_columns
from classifier.reading.formats.columnar import strings
from classifier.reading.formats.records import dump
from classifier.reading.formats.sources import Source
from classifier.reading.layouts import cells
from classifier.reading.layouts.ids import checked_ids
from classifier.reading.layouts.numbers import numbers
from classifier.reading.layouts.times import Clock
from classifier.reading.ledger import LINE, TIDY, Problems, RowLedger

_NO = r"(?i)^\s*(false|f|no|n|0|na|nan|none|null|)\s*$"
_FEW_ROWS = 100  # in a longer table of whole lists, many would have several follows
_YES = r"(?i)^\s*(true|t|yes|y|1)\s*$"
_COUNT = r"(?i)^\s*([0-9]{1,7}(\.0)?|[0-9.,]+ ?[km]|true|false|)\s*$"


class Layout:
    """Reads the batches of one file. What its first rows decide holds for all of it."""

    def __init__(self, names: Names, wanted: Collection[str], source: object, ledger: RowLedger) -> None:
        self._names = names
        self._wanted = profile_columns([*wanted, *FOLLOW_MARKS] if "follows" in wanted else wanted)
        self._source = source
        self._source_key = (
            source_key(source.path) if isinstance(source, Source) and not source.is_pipe else None
        )
        self._ledger = ledger
        self._clock = Clock(ledger.options.date_order)
        self._holds_counts: dict[str, bool] = {}
        self._id_role = ""
        self._first_follows = pl.DataFrame(schema={"id": pl.String, "single": pl.Boolean})
        self.seen: set[str] = set()
        self.one_post_a_row = False

    def profiles(self, rows: pl.DataFrame, carried: Collection[str] = ()) -> pl.DataFrame:
        """The good rows as profiles, with the `carried` columns beside them."""
        tidy = {name.removeprefix(TIDY) for name in rows.columns if name.startswith(TIDY)}
        rows = rows.drop(TIDY + name for name in tidy)
        given = {column.name: column for column in rows if column.name != LINE and column.name not in carried}
        roles = self._roles(given)
        problems = Problems(rows)
        ids = [strings(given[name]) for name in roles["id"]] or [pl.Series(dtype=pl.String).clear(len(rows))]
        made = {"id": checked_ids(_first(ids), problems, "this row has no id")}
        chosen = {role: [given[name] for name in names] for role, names in roles.items()}
        for role in ("handle", "name", "bio"):
            if role in self._wanted and chosen[role]:
                text = self._repaired(_first([strings(column) for column in chosen[role]]))
                made[role] = text if role == "bio" else text.str.strip_chars()
        if "posts" in self._wanted and (chosen["posts"] or chosen["text"]):
            made["posts"] = self._posts(chosen, problems)
        if "follows" in self._wanted and chosen["follows"]:
            made |= self._follows(made["id"], chosen, problems, tidy)
        if "followers" in self._wanted and chosen["followers"]:
            counts = [numbers(strings(column), whole=True) for column in chosen["followers"]]
            made["followers"] = _first(counts).cast(pl.Int64, strict=False)
        if "fields" in self._wanted:
            used = {names[0] for role, names in roles.items() if names} | set(roles["id"])
            extras = [given[name] for name in sorted(given) if name not in used]
            made |= self._fields(extras, chosen["fields"])
        columns = (
            made[name].cast(PROFILE[name]).alias(name)
            if name in made
            else pl.Series(name, dtype=PROFILE[name]).clear(len(rows))
            for name in self._wanted
        )
        profiles = problems.settle(
            pl.DataFrame([*columns, *(rows[name] for name in carried)]), self._source, self._ledger
        )
        self.seen.update(map(plain, given))
        return profiles

    def _roles(self, given: dict[str, pl.Series]) -> dict[str, list[str]]:
        filled = [name for name, column in given.items() if column.null_count() < len(column)]
        roles = {role: self._names.columns_for(role, filled) for role in ALIASES}
        for role in ("posts", "follows"):
            roles[role] = [name for name in roles[role] if not self._is_count(role, given[name])]
        if not roles["text"]:
            roles["time"] = roles["retweet"] = []
        if not self._id_role:
            self._id_role = self._choose_id(list(given), roles)
        roles["id"] = self._names.columns_for(self._id_role, filled or given)
        if self._id_role == "author":
            roles["id"] = roles["id"][:1]
        roles["author"] = []
        return roles

    def _choose_id(self, columns: list[str], roles: dict[str, list[str]]) -> str:
        named = {role: self._names.columns_for(role, columns) for role in ("id", "author", "handle", "text")}
        # Beside a post's text and its author, `id` is the post's.
        by_author = bool(named["text"] and roles["author"]) and "id" not in self._names.mapping
        self.one_post_a_row = bool(named["text"]) and (by_author or not named["id"])
        filled = [role for role in ("id", "author") if roles[role]]
        for role in ["author"] if by_author else [*filled, "id", "author", "handle"]:
            if named[role]:
                if role == "handle":
                    self._ledger.counts.remarks["files with no id column, where handles serve as ids"] += 1
                return role
        found = ", ".join(name[:40] for name in columns[:12]) or "none"
        raise ClassifierError(
            f"{self._source} has no id column. Its columns are: {found}.",
            "Name it with --map id=COLUMN. An edge list goes after --edges.",
        )

    def _is_count(self, role: str, column: pl.Series) -> bool:
        """Columns called `following`, `friends` or `tweets` often say how many, not which."""
        if plain(column.name) == "follows" or self._names.is_mapped(role, column.name):
            return False
        if column.name not in self._holds_counts:
            counts = not column.dtype.is_nested() and bool(strings(column).str.contains(_COUNT).all())
            self._holds_counts[column.name] = counts
            if counts and strings(column).str.contains("[0-9]").any():
                remark = (
                    f"files where '{column.name}' is read as a count (or give --map {role}={column.name})"
                )
                self._ledger.counts.remarks[remark] += 1
        return self._holds_counts[column.name] and not column.dtype.is_nested()

    def _repaired(self, text: pl.Series) -> pl.Series:
        if count := int(text.str.count_matches("\0", literal=True).sum()):
            self._ledger.counts.repaired += count
            return text.str.replace_all("\0", "\ufffd", literal=True)
        return text

    def _posts(self, chosen: dict[str, list[pl.Series]], problems: Problems) -> pl.Series:
        options = [cells.post_lists(column, self._clock, problems) for column in chosen["posts"]]
        if chosen["text"]:
            text = _first([strings(column) for column in chosen["text"]])
            for column in chosen["retweet"]:
                is_own = strings(column).str.contains(_NO).fill_null(True)
                text = text.set(~is_own, "")
            time = (
                cells.timed(chosen["time"][0], self._clock, problems)
                if chosen["time"]
                else text.clear(len(text))
            )
            single = pl.when(text.is_not_null()).then(pl.concat_list(cells.posts_of(text, time)))
            options.append(cells.own_posts(pl.select(single).to_series()))
        posts = _first(options)
        items = cells.flat(posts).struct.unnest()
        text = items["text"]
        if (repaired := self._repaired(text)) is not text:
            posts = cells.regroup(cells.posts_of(repaired, items["time"]), posts)
        return posts

    def _follows(
        self, ids: pl.Series, chosen: dict[str, list[pl.Series]], problems: Problems, tidy: set[str]
    ) -> dict[str, pl.Series]:
        follows = _first(
            [cells.follow_lists(column, problems, column.name in tidy) for column in chosen["follows"]]
        )
        made = {"follows": follows}
        for role in ("follow_weights", "follow_times"):
            for column in chosen[role][:1]:
                lists = cells.string_lists(column, problems)
                items = cells.flat(lists)
                if role == "follow_times":
                    values = cells.timed(items, self._clock, problems, lists)
                else:
                    values = numbers(items)
                    unread = cells.regroup(items.is_not_null() & values.is_null(), lists)
                    problems.add_where(unread.list.any(), "a follow's weight is not a number")
                uneven = lists.is_not_null() & lists.list.len().ne_missing(follows.list.len())
                problems.add_where(uneven, f"{role} must have one value for each follow")
                made[role] = pl.select(pl.when(~uneven).then(cells.regroup(values, lists))).to_series()
        if cells.flat(follows).has_nulls():
            kept = follows.list.eval(pl.element().is_not_null().arg_true())
            made = {role: lists.list.gather(kept, null_on_oob=True) for role, lists in made.items()}
        are_edges = self._holds_edges(ids, chosen["follows"][0], follows)
        for role in FOLLOW_MARKS:
            marked = pl.repeat(role == "follows_additive" and are_edges, len(follows), eager=True)
            for column in chosen[role][:1]:
                marked = strings(column).str.contains(_YES).fill_null(False)
            made[role] = marked.set(follows.is_null(), None)
        return made

    def _holds_edges(self, ids: pl.Series, column: pl.Series, follows: pl.Series) -> bool:
        """Whether the table has one follow a row. As whole lists, each row would replace the one before."""
        if column.dtype.is_nested():
            return False
        if len(self._first_follows) <= _FEW_ROWS:
            single = (follows.list.len() == 1) & ~strings(column).str.contains("[", literal=True)
            known = pl.DataFrame({"id": ids, "single": single}).drop_nulls()
            self._first_follows = pl.concat([self._first_follows, known])
        ids, single = self._first_follows
        return single.sum() > 0.9 * len(single) and (len(ids) > _FEW_ROWS or ids.is_duplicated().any())

    def _fields(self, extras: list[pl.Series], nested: list[pl.Series]) -> dict[str, pl.Series]:
        """A column called `fields` holds further fields: as the pool does, or as JSON objects."""
        lists = [
            column if column.dtype == FIELDS else _object_fields(strings(column), self._source_key)
            for column in nested[:1]
        ]
        texts = [strings(column).alias(column.name) for column in extras if column.null_count() < len(column)]
        if texts:
            lists.append(fields_of(texts, self._source_key))
        if not lists:
            return {}
        fields = pl.concat_list(pl.lit(entries).fill_null([]) for entries in lists)
        return {"fields": pl.select(pl.when(fields.list.len() > 0).then(fields)).to_series()}


def _first(columns: list[pl.Series]) -> pl.Series:
    return columns[0] if len(columns) == 1 else pl.select(pl.coalesce(columns)).to_series()


def _object_fields(objects: pl.Series, source: int | None) -> pl.Series:
    def entries(text: str) -> str:
        try:
            fields = orjson.loads(text)
            pairs = fields.items() if isinstance(fields, dict) else [(f["name"], f["value"]) for f in fields]
        except (ValueError, TypeError, KeyError):
            pairs = [("fields", text)]
        texts = ((str(name), _as_text(value)) for name, value in pairs if value is not None)
        filled = [{"name": name, "value": text, "source": source} for name, text in texts if text]
        return dump(filled).decode()

    distinct = objects.drop_nulls().unique()
    listed = pl.Series(map(entries, distinct), dtype=pl.String)
    return objects.replace_strict(distinct, listed, default=None).str.json_decode(FIELDS)


def _as_text(value: object) -> str:
    return value.strip() if isinstance(value, str) else dump(value).decode().removesuffix(".0")
