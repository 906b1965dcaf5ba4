"""Erase people from a workspace."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import polars as pl

from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.model.folders import model_folders
from classifier.profiles.forgotten import Forgotten
from classifier.profiles.pool import Pool
from classifier.profiles.pool_writing import changing
from classifier.safeguards.erasure import drop_rejected_rows, erase
from classifier.safeguards.forget_request import Request, ids_named, read_requests
from classifier.workspace import Workspace


@dataclass(frozen=True)
class Erased:
    ids: int  # accounts that the workspace held, and no longer does
    profiles: int
    follows: int  # of these accounts, in other profiles' lists
    answers: int
    already_forgotten: int
    not_in_pool: list[str]  # neither profiles nor followed
    not_found: list[str]  # the typed ids and handles, and the files, that match nobody
    stale_models: list[str]


def forget(
    ids: PathLike | Iterable[PathLike | int] = (),
    *,
    ids_file: PathLike | None = None,
    workspace: PathLike = ".",
) -> Erased:
    """Remove accounts from the pool, follow lists, labels, topics and models, and keep them out.

    Each of `ids` is an id, a handle, or the path of an X compliance file or a list of ids. `ids_file` may
    also be any table with an id column. Check `not_found` in the result for those that match nobody.
    This cannot be undone. If it is interrupted, run it again.
    """
    space = Workspace(workspace)
    requests = read_requests([ids] if isinstance(ids, str | int | os.PathLike) else ids, ids_file)
    if not (space.private.is_dir() or space.label_log.exists() or model_folders(space)):
        raise ClassifierError(f"{space.root.resolve()} is not a workspace.", "Name the workspace with -w.")
    with space.writing():
        pool, forgotten = Pool(space), Forgotten(space.private)
        named, handles = ids_named(pool, chain.from_iterable(request.names for request in requests))
        asked = pl.Series(sorted(set().union(*named.values())), dtype=pl.String)
        earlier = set(forgotten.among(asked))
        with changing(pool) as writer:
            erasure = erase(space, writer, asked, len(forgotten))
            known = erasure.found | earlier
            unmatched = [each for each in requests if not any(named[name] & known for name in each.names)]
            of_posts = [request for request in unmatched if request.compliance]
            if of_posts == requests:
                raise _lists_posts("Nothing was erased:", of_posts[0])
            drop_rejected_rows(space, asked)
            post_ids = {name for request in of_posts for name in request.names}
            forgotten.add(
                (id_ for id_ in asked if id_ in known or not (id_.startswith("@") or id_ in post_ids)),
                handles,
            )
            forgotten.save()
    erasure.require_complete()
    if of_posts:
        raise _lists_posts(f"Accounts forgotten: {len(erasure.found):,}. But", of_posts[0])
    return Erased(
        ids=len({min(found) for each in named.values() if (found := each & erasure.found)}),
        profiles=erasure.profiles,
        follows=erasure.follows,
        answers=erasure.answers,
        already_forgotten=len(earlier - erasure.found),
        not_in_pool=[name for name, each in named.items() if not each & erasure.in_pool],
        not_found=[request.file or request.names[0] for request in unmatched],
        stale_models=erasure.stale_models,
    )


def _lists_posts(outcome: str, request: Request) -> ClassifierError:
    return ClassifierError(
        f"{outcome} no id in {request.file} is an account of this workspace, so it probably lists posts.",
        "The pool keeps no post ids. To erase posts, take them out of your dumps, delete .classifier/pool "
        "and .classifier/derived, then ingest and train again. Labels are kept.",
    )
