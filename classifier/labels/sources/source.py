"""What every source of labels says about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from classifier.labels.log.log import LabelLog

ANSWER = pl.Schema(
    dict.fromkeys(("id", "annotator", "outcome", "answer", "draw", "source", "given"), pl.String)
)


@dataclass(frozen=True)
class Source:
    name: str
    rank: int  # of the sources that answered for a profile, the one with the lowest rank decides
    can_be_audit: bool
    answers: Callable[["LabelLog", str], pl.DataFrame]  # for a label, in the columns of ANSWER; never writes
