"""How good the model is so far, and whether more labels are still changing it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.learning.queries_state import Known
from classifier.learning.validation import out_of_fold
from classifier.scoring.features import Features
from classifier.stats.metrics import Figure, proportion

FEWEST_OF_A_CLASS = 10
_FEWEST_TO_MEASURE = 30
_FEWEST_TO_STOP = 100
_RECENT = 100
_SETTLED = 0.04


@dataclass(frozen=True)
class Quality:
    accuracy: Figure  # out of fold
    baseline: float  # of always guessing the commonest class
    measured_on: int
    random: bool  # measured on the audit; picked cards are harder than most
    recent: int
    changed: float  # the share of guesses that the `recent` latest labels changed


def measure(known: Known, audit: NDArray[np.bool_], unlabeled: Features) -> Quality | None:
    count = len(known.targets)
    recent = min(_RECENT, count // 4)
    earlier = known.head(count - recent)
    if count < _FEWEST_TO_MEASURE or known.features is None or not earlier.can_fit:
        return None
    guesses = out_of_fold(known.features, known.dense_targets, len(known.present), quick=True).argmax(1)
    random = bool(audit.sum() >= _FEWEST_TO_MEASURE)
    rows = audit if random else np.ones(count, bool)
    return Quality(
        accuracy=proportion((guesses == known.dense_targets)[rows]),
        baseline=float(np.bincount(known.targets[rows]).max() / rows.sum()),
        measured_on=int(rows.sum()),
        random=random,
        recent=recent,
        changed=float((known.guesses(unlabeled) != earlier.guesses(unlabeled)).mean()),
    )


def advice(counts: dict[str, int], quality: Quality | None) -> str:
    total, scarcest = sum(counts.values()), min(counts, key=counts.__getitem__)
    if total >= _FEWEST_TO_MEASURE and counts[scarcest] < FEWEST_OF_A_CLASS:
        return f"Keep going: '{scarcest}' needs {FEWEST_OF_A_CLASS} labels or so. A search can find some."
    if quality is None or total < _FEWEST_TO_STOP:
        return "Keep going: it is too early to tell how many labels this needs."
    effect = f"the last {quality.recent} labels changed {quality.changed:.0%} of the model's guesses"
    if quality.changed > _SETTLED:
        return f"Keep going: {effect}."
    return f"You can stop: {effect}. Only audit cards will narrow the shares further."
