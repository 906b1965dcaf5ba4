"""Taking people out of a trained model."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from classifier.data.corpus import corpus_of, main_block, view_of
from classifier.scoring.features import NEIGHBOURS
from classifier.scoring.model import Model


def erase_from_model(folder: Path, ids: Collection[str], profiles: pl.DataFrame | None = None) -> None:
    """Blank their ids, their handles, and tokens that the model knows only thanks to their `profiles`."""
    model = Model.load(folder)
    basis, touched = model.basis, profiles is None or len(profiles) > 0
    handles = [] if profiles is None else ("@" + profiles["handle"].drop_nulls().str.to_lowercase()).to_list()
    for block, vocabulary in basis.vocabularies.items():
        names = pl.Series(vocabulary.names, dtype=pl.String)
        if view_of(block) == "follows":
            gone = names.is_in(list(ids)).to_numpy()
        else:
            gone = names.str.split(" ").list.eval(pl.element().is_in(handles)).list.any().to_numpy()
        if profiles is not None and view_of(block) != "follows":
            uses = vocabulary.count(corpus_of(profiles, view_of(block)).packed(vocabulary.kind)).getnnz(
                axis=0
            )
            gone = gone | ((uses > 0) & (vocabulary.users - uses < 2))
        touched |= bool(gone.any())
        vocabulary.hashes[gone], vocabulary.users[gone] = 0, 0
        for token in np.flatnonzero(gone):
            vocabulary.names[token] = ""
        for sharing in {
            block,
            NEIGHBOURS if block == "follows.accounts" else block,
        } & model.weights.blocks.keys():
            model.weights.blocks[sharing][gone] = 0
        for name, topics in basis.topics.items():
            if main_block(view_of(name)) == block:
                topics.table[gone[: len(topics.table)]] = topics.table.min()
    if touched:
        replace(model, about={**model.about, "stale": True}).save(folder)
