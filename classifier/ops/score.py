"""Score profiles with a trained model."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from classifier.data.export import check_output, write_rows
from classifier.data.readers import Reading, ReadOptions, Sources, expand_sources
from classifier.errors import ClassifierError
from classifier.files import PathLike
from classifier.kernels import in_threads
from classifier.ops.cluster import cluster_map
from classifier.ops.models import model_folder, note_if_stale, require_per_person
from classifier.ops.score_shards import Scorer, Shards
from classifier.scoring.folder import fingerprint
from classifier.store.workspace import Workspace


@dataclass(frozen=True)
class Scores:
    label: str
    profiles: int
    predicted: int
    abstained: dict[str, int]  # by reason
    resumed_files: int
    output: str | None
    rows: pl.DataFrame | None  # when there is no output file


def score(
    sources: Sources,
    *,
    label: str | None = None,
    model: PathLike | None = None,
    output: PathLike | None = None,
    min_confidence: float = 0.0,
    options: ReadOptions | None = None,
    dask: str | None = None,
    workspace: PathLike = ".",
) -> Scores:
    """One row a profile, in input order, from the workspace's model for `label` or the folder `model`.

    The rows stream to `output` (.csv, .jsonl or .parquet), or without one are returned as `rows`.
    `dask` is the address of a scheduler.
    """
    if not 0 <= min_confidence <= 1:
        raise ClassifierError(f"A confidence is between 0 and 1, and {min_confidence} is not.")
    check_output(output)
    files = expand_sources(sources)
    target = None if output is None or str(output) == "-" else Path(output)
    if target and target.exists() and any(isinstance(file, Path) and target.samefile(file) for file in files):
        raise ClassifierError(f"{target} is also an input, and would be overwritten.", "Name another output.")
    folder = model_folder(Workspace(workspace), label, model).resolve()
    scorer = Scorer(folder, fingerprint(folder), min_confidence, options)
    note_if_stale(scorer.model)
    require_per_person(scorer.model)
    reading = Reading(files, options, scorer.model.basis.columns, task="Scoring")
    # Rejected rows go to one file, and a device has no folder for the parts.
    separable = len(files) > 1 and not (options and options.skip_bad_rows) and reading.shardable
    shards = Shards(scorer, files, target) if separable and target and target.suffix else None
    reasons: Counter[str | None] = Counter()
    with cluster_map(dask) if dask else nullcontext() as cluster:
        frames = _counted(
            shards.rows(cluster) if shards else (cluster or in_threads)(scorer, reading), reasons
        )
        rows = pl.concat(frames) if output is None else write_rows(frames, output)  # type: ignore[func-returns-value]
    if shards:
        shards.discard()
    return Scores(
        label=scorer.model.label,
        profiles=reasons.total(),
        predicted=reasons[None],
        abstained={reason: count for reason, count in reasons.items() if reason},
        resumed_files=shards.resumed if shards else 0,
        output=None if target is None else str(target),
        rows=rows,
    )


def _counted(frames: Iterable[pl.DataFrame], reasons: Counter[str | None]) -> Iterator[pl.DataFrame]:
    for frame in frames:
        reasons.update(dict(frame["reason"].value_counts().iter_rows()))
        yield frame
    if not reasons:
        raise ClassifierError("No profiles were found in what was given.", "Is it empty?")
