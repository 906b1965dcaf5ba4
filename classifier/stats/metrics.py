"""How good some probabilities are, with 95% intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.stats.shares import wilson

Floats = NDArray[np.float64]
Targets = NDArray[np.int64]
Measure = Callable[[Floats], float]  # of how many times each profile counts

_RESAMPLES = 200
_BINS = 10


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Metrics:
    labels: int
    accuracy: Figure
    majority_baseline: float
    macro_f1: Figure
    auc: Figure  # with more than two classes, the mean of each against the rest
    log_loss: Figure
    calibration_error: Figure


@dataclass(frozen=True)
class Bin:
    predicted: float
    observed: float


@dataclass(frozen=True)
class Coverage:
    min_confidence: float
    coverage: float
    accuracy: float


def measure(probabilities: Floats, targets: Targets) -> Metrics:
    guesses, each_loss = probabilities.argmax(axis=1), losses(probabilities, targets)
    return Metrics(
        labels=len(targets),
        accuracy=proportion(guesses == targets),
        majority_baseline=float(np.bincount(targets).max() / len(targets)),
        macro_f1=_resampled(_macro_f1(guesses, targets), len(targets)),
        auc=_resampled(_auc(probabilities, targets), len(targets)),
        log_loss=_resampled(
            lambda counts: float(np.average(each_loss, weights=counts)), len(targets), np.inf
        ),
        calibration_error=_resampled(_calibration_error(probabilities, targets), len(targets)),
    )


def losses(probabilities: Floats, targets: Targets) -> Floats:
    return -np.log(np.maximum(probabilities[np.arange(len(targets)), targets], 1e-12))


def gain(before: Floats, after: Floats) -> float:
    """How far the same profiles' losses fell, in standard errors."""
    saved = before - after
    return float(saved.mean() / (saved.std() / np.sqrt(len(saved)) + 1e-12))


def proportion(hits: NDArray[np.bool_]) -> Figure:
    low, high = wilson(np.asarray(hits.mean()), np.asarray(float(len(hits))))
    return Figure(float(hits.mean()), float(low), float(high))


def auc(probabilities: Floats, targets: Targets) -> float:
    return _auc(probabilities, targets)(np.ones(len(targets)))


def confusion(guesses: Targets, targets: Targets, classes: int, counts: Floats | None = None) -> NDArray:
    """Rows are labels and columns are predictions."""
    return np.bincount(targets * classes + guesses, counts, classes**2).reshape(classes, classes)


def reliability(probabilities: Floats, targets: Targets) -> list[Bin]:
    claimed, happened, bins = _claims(probabilities, targets)
    return [
        Bin(float(claimed[bins == one].mean()), float(happened[bins == one].mean()))
        for one in np.unique(bins)
    ]


def coverage_curve(probabilities: Floats, targets: Targets, usable: NDArray[np.bool_]) -> list[Coverage]:
    """Accuracy among the profiles that `score --min-confidence` would still give a prediction."""
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == targets
    kept = {least: usable & (confidence >= least) for least in (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)}
    return [
        Coverage(least, float(rows.mean()), float(right[rows].mean()))
        for least, rows in kept.items()
        if rows.sum() >= 10 and not 0 < least <= 1 / probabilities.shape[1]
    ]


def _resampled(of: Measure, size: int, most: float = 1.0) -> Figure:
    random = np.random.default_rng(0)
    value = of(np.ones(size))
    resamples = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(_RESAMPLES))
    draws = np.array([of(counts.astype(float)) for counts in resamples])
    draws = draws[~np.isnan(draws)]
    margin = max(1.96 * float(draws.std()), 1 / size) if len(draws) else np.nan
    return Figure(value, float(np.maximum(value - margin, 0)), float(np.minimum(value + margin, most)))


def _macro_f1(guesses: Targets, targets: Targets) -> Measure:
    classes = int(max(guesses.max(), targets.max())) + 1

    def of(counts: Floats) -> float:
        table = confusion(guesses, targets, classes, counts)
        either = table.sum(axis=0) + table.sum(axis=1)
        return float((2 * np.diag(table)[either > 0] / either[either > 0]).mean())

    return of


def _auc(probabilities: Floats, targets: Targets) -> Measure:
    # Ranked once, since scikit-learn would sort again for every resample.
    classes = [1] if probabilities.shape[1] == 2 else np.unique(targets).tolist()
    ranks = {one: np.unique(probabilities[:, one], return_inverse=True)[1] for one in classes}

    def of(counts: Floats) -> float:
        areas = []
        for one, rank in ranks.items():
            inside = np.bincount(rank, counts * (targets == one))
            outside = np.bincount(rank, counts) - inside
            if pairs := inside.sum() * outside.sum():
                areas.append(inside @ (np.cumsum(outside) - outside / 2) / pairs)
        return float(np.mean(areas)) if areas else np.nan

    return of


def _calibration_error(probabilities: Floats, targets: Targets) -> Measure:
    claimed, happened, bins = _claims(probabilities, targets)
    return lambda counts: float(np.abs(np.bincount(bins, counts * (claimed - happened))).sum() / counts.sum())


def _claims(probabilities: Floats, targets: Targets) -> tuple[Floats, NDArray[np.bool_], NDArray[np.intp]]:
    """The second class's probability, or with more classes the likeliest one's, in bins of equal count."""
    about = np.ones_like(targets) if probabilities.shape[1] == 2 else probabilities.argmax(axis=1)
    claimed = probabilities[np.arange(len(targets)), about]
    return claimed, about == targets, np.argsort(np.argsort(claimed, kind="stable")) * _BINS // len(targets)
