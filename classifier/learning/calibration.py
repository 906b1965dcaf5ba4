"""Blending held-out log odds into probabilities that mean what they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from classifier.scoring.weights import Logits, probabilities_of
from classifier.stats.metrics import losses

_NATS_A_BLOCK = 0.7  # what fitting one scale gains on noise
_WITH_ALL_LABELS = 0.96  # a model of all the labels is a little bolder than its folds


@dataclass(frozen=True)
class Blend:
    factors: NDArray[np.float64]  # one for each part
    shift: NDArray[np.float64]

    def apply(self, parts: Logits) -> Logits:
        """`parts` is parts x profiles x columns."""
        return np.tensordot(self.factors, parts, 1) + self.shift


def fit_blend(
    parts: Logits, targets: NDArray[np.int64], prior: Blend, spread: float, shift_spread: float
) -> Blend:
    """The most probable blend, which few labels leave close to `prior`."""
    count = len(parts)
    centre = np.concatenate([prior.factors, prior.shift])
    spreads = np.concatenate([np.full(count, spread), np.full(len(prior.shift), shift_spread)])
    indicators = targets[:, None] == np.arange(1, parts.shape[2] + 1)

    def objective(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        probabilities = probabilities_of(Blend(values[:count], values[count:]).apply(parts))
        errors = probabilities[:, 1:] - indicators
        gradient = np.concatenate([np.einsum("pnc,nc->p", parts, errors), errors.sum(axis=0)])
        away = (values - centre) / spreads
        return losses(probabilities, targets).sum() + away @ away / 2, gradient + away / spreads

    # The first part is the model itself, whose ranking is never thrown away or turned round.
    bounds = [(0.1, None)] + [(0, None)] * (count - 1) + [(None, None)] * len(prior.shift)
    values = minimize(objective, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Blend(values[:count], values[count:])


def tempered(blend: Blend, parts: Logits, targets: NDArray[np.int64], blocks: int) -> Blend:
    """Drawn toward the class shares, since held-out log odds flatter the final model.

    The block scales have seen every label, which matters most when the labels show little else.
    """
    probabilities = probabilities_of(blend.apply(parts))
    shares = probabilities.mean(axis=0)
    learned = max(float((-np.log(shares[targets]) - losses(probabilities, targets)).sum()), 1.0)
    kept = _WITH_ALL_LABELS * learned / (learned + _NATS_A_BLOCK * blocks)
    return Blend(kept * blend.factors, kept * blend.shift + (1 - kept) * np.log(shares[1:] / shares[0]))
