"""A model's figures, as every report shows them."""

from collections.abc import Sequence
from math import isnan

from classifier.model.card import METRIC_NAMES
from classifier.render.document import Part, Table
from classifier.stats.intervals import Figure
from classifier.stats.metrics import Metrics

_TOO_FEW = "too few to tell"


def with_interval(figure: Figure) -> str:
    if figure.too_few or isnan(figure.high):
        return _TOO_FEW
    return f"{figure.value:.3f} ({figure.low:.3f} to {figure.high:.3f})"


def quality_parts(quality: Metrics, caveat: str) -> list[Part]:
    rows = [(name, with_interval(getattr(quality, key))) for key, name in METRIC_NAMES.items()]
    rows.insert(1, ("Majority-class baseline", f"{quality.majority_baseline:.3f}"))
    error, noise = quality.calibration_error.value, quality.calibration_noise
    rows.append(("Calibration error", f"{error:.3f} (noise alone gives about {noise:.3f})"))
    by_class: list[Sequence[str | int]] = [
        (one.class_, one.labels, one.guessed, one.abstained, *map(with_interval, (one.precision, one.recall)))
        for one in quality.classes
    ]
    return [
        *quality.verdict,
        *_abstention(quality),
        "",
        Table(["Measure", "Value (95% interval)"], rows),
        "",
        Table(["Class", "Judged", "Guessed", "No prediction", "Precision", "Recall"], by_class),
        "Precision is how many guesses of a class are right. Recall is how many of its profiles are found.",
        caveat,
    ]


def _abstention(quality: Metrics) -> list[str]:
    if quality.coverage == 1:
        return []
    return [
        f"`score` gives no prediction for {1 - quality.coverage:.1%} of these profiles. Its accuracy on the "
        f"rest is {with_interval(quality.accuracy_when_predicted)}. The first table counts them all, each "
        "by its likeliest class."
    ]
