"""A basis in a folder."""

from functools import partial
from typing import Any

import numpy as np
import orjson

from classifier.features.array_folder import FolderReader, FolderWriter, damaged
from classifier.features.basis import Basis
from classifier.features.matrices import Projection
from classifier.features.tokens.corpus import TOKEN_BLOCKS, main_block, view_of
from classifier.features.tokens.vocabulary import Vocabulary
from classifier.features.topics.table import Topics


def write_basis(basis: Basis, writer: FolderWriter) -> dict[str, Any]:
    """Returns the index that belongs under "basis" in the manifest."""
    for block, vocabulary in basis.vocabularies.items():
        writer.array(f"{block}.hashes", vocabulary.hashes)
        writer.array(f"{block}.users", vocabulary.users)
        writer.strings(f"{block}.tokens", vocabulary.names)
    for block, topics in basis.topics.items():
        for part in topics.__dataclass_fields__:
            writer.array(f"{block}.{part}", getattr(topics, part))
    for block, values in (basis.lengths | basis.members).items():
        writer.array(block, values)
    for block, projection in basis.projections.items():
        writer.array(block, projection.table)
    return {
        "vocabularies": {block: vocabulary.sampled for block, vocabulary in basis.vocabularies.items()},
        "topics": list(basis.topics),
        "lengths": list(basis.lengths),
        "members": list(basis.members),
        "projections": {block: projection.source for block, projection in basis.projections.items()},
    }


def read_basis(reader: FolderReader) -> Basis:
    index = reader.manifest["basis"]
    if not all(
        block.replace(".", "").replace("_", "").isalpha() for part in index.values() for block in part
    ):
        raise damaged(reader.folder, "it names a file outside itself")
    return Basis(
        {block: _read_vocabulary(reader, block, sampled) for block, sampled in index["vocabularies"].items()},
        {block: _read_topics(reader, block) for block in index["topics"]},
        {block: reader.array(block, np.float32, 2) for block in index["lengths"]},
        {block: reader.array(block, np.float32, None) for block in index["members"]},
        {
            block: Projection(source, reader.array(block, np.float32, None, None))
            for block, source in index["projections"].items()
        },
    )


def fits_together(basis: Basis) -> bool:
    def tokens(block: str) -> int:
        return len(basis.vocabularies[main_block(view_of(block))])

    return (
        all(main_block(view_of(block)) in basis.vocabularies for block in basis.widths)
        and all(0 < len(topics.table) <= tokens(block) for block, topics in basis.topics.items())
        and all(len(members) == tokens(block) for block, members in basis.members.items())
    )


def _read_vocabulary(reader: FolderReader, block: str, sampled: int) -> Vocabulary:
    hashes = reader.array(f"{block}.hashes", np.uint64, None)
    users = reader.array(f"{block}.users", np.int32, len(hashes))
    names = partial(orjson.loads, reader.strings(f"{block}.tokens"))
    return Vocabulary(TOKEN_BLOCKS[block], hashes, users, int(sampled), names)


def _read_topics(reader: FolderReader, block: str) -> Topics:
    table = reader.array(f"{block}.table", np.float32, None, None)
    sizes, centre = (
        reader.array(f"{block}.{part}", np.float32, table.shape[1]) for part in ("sizes", "centre")
    )
    return Topics(table, sizes, centre)
