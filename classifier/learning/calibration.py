"""Blending held-out log odds into probabilities that mean what they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from classifier.scoring.weights import Logits, probabilities_of
from classifier.stats.metrics import losses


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
