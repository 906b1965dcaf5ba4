"""A model's figures, as every report shows them."""

from math import isnan

from classifier.render.document import Part, Table
from classifier.scoring.card import METRIC_NAMES
from classifier.stats.metrics import Figure, Metrics


def interval(figure: Figure) -> str:
    return "-" if isnan(figure.high) else f"{figure.low:.3f} to {figure.high:.3f}"


def quality_parts(quality: Metrics, caveat: str) -> list[Part]:
    figures = [(name, getattr(quality, key)) for key, name in METRIC_NAMES.items()]
    rows = [(name, figure.value, interval(figure)) for name, figure in figures]
    rows.insert(1, ("Majority-class baseline", quality.majority_baseline, ""))
    parts: list[Part] = [Table(["Measure", "Value", "95% interval"], rows), caveat]
    if not quality.auc.low > 0.5:
        parts.append("So far this model is no better than chance.")
    return parts
