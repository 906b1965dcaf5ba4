"""A trained model: all that scoring needs, in one portable folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from classifier.data.corpus import TOKEN_BLOCKS
from classifier.files import PathLike, replacing_folder
from classifier.scoring.basis import Basis
from classifier.scoring.basis_files import fits_together, read_basis, write_basis
from classifier.scoring.card import model_card
from classifier.scoring.features import NEIGHBOURS
from classifier.scoring.folder import FolderReader, FolderWriter, damaged
from classifier.scoring.weights import Weights

CARD = "README.md"
NO_EVIDENCE = "no usable evidence"
LOW_CONFIDENCE = "low confidence"
_DECIMALS = 7


@dataclass(frozen=True)
class Model:
    label: str
    classes: tuple[str, ...]
    basis: Basis
    weights: Weights
    about: dict[str, Any]  # trained_at, stale, aggregate_only, learner, and what the card reports

    def probabilities(self, profiles: pl.DataFrame) -> NDArray[np.float64]:
        return self.weights.predict_proba(self.basis.features(profiles))

    def score(self, profiles: pl.DataFrame, min_confidence: float = 0.0) -> pl.DataFrame:
        """One row for each of a frame of profiles in our schema."""
        features = self.basis.chunk_features(profiles)
        probabilities = self.weights.predict_proba(features).round(_DECIMALS)
        confidence = probabilities.max(axis=1)
        reasons = np.select([~features.has_evidence, confidence < min_confidence], [1, 2], 0)
        guesses = np.where(reasons == 0, probabilities.argmax(axis=1), len(self.classes))
        return pl.DataFrame(
            {
                "id": profiles["id"],
                "prediction": pl.Series([*self.classes, None]).gather(guesses),
                "confidence": confidence,
                **{f"p_{name}": probabilities[:, column] for column, name in enumerate(self.classes)},
                "reason": pl.Series([None, NO_EVIDENCE, LOW_CONFIDENCE]).gather(reasons),
            }
        )

    def token_weights(self) -> int:
        """How many tokens have any weight."""
        return sum(
            int(weights.any(axis=1).sum())
            for block, weights in self.weights.blocks.items()
            if block in TOKEN_BLOCKS or block == NEIGHBOURS
        )

    def save(self, folder: PathLike) -> None:
        with replacing_folder(Path(folder)) as scratch:
            writer = FolderWriter(scratch)
            index = write_basis(self.basis, writer)
            for block, weights in self.weights.blocks.items():
                writer.array(f"{block}.weights", weights)
            writer.array("intercept", self.weights.intercept)
            card = model_card(self.label, self.basis.views, self.about)
            (scratch / CARD).write_text(card, encoding="utf-8")
            identity = {"label": self.label, "classes": self.classes}
            writer.finish({**identity, **self.about, "blocks": list(self.weights.blocks), "basis": index})

    @classmethod
    def load(cls, folder: PathLike) -> "Model":
        reader = FolderReader(Path(folder))
        try:
            return cls._read(reader)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            raise damaged(reader.folder, "its manifest is incomplete") from error

    @classmethod
    def _read(cls, reader: FolderReader) -> "Model":
        about = dict(reader.manifest)
        label, classes, blocks = (about.pop(key) for key in ("label", "classes", "blocks"))
        basis = read_basis(reader)
        named = isinstance(label, str) and all(isinstance(name, str) for name in classes)
        if not (named and len(classes) == len(set(classes)) > 1 and blocks and fits_together(basis)):
            raise damaged(reader.folder, "its parts do not fit together")
        columns = len(classes) - 1
        weights = Weights(
            {
                block: reader.array(f"{block}.weights", np.float32, basis.widths[block], columns)
                for block in blocks
            },
            reader.array("intercept", np.float64, columns),
        )
        for key in ("format_version", "basis", "checksums"):
            del about[key]
        return cls(label, tuple(classes), basis, weights, about)
