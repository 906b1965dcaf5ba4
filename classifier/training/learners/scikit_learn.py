"""L2 logistic regression. The block scales carry the regularisation, so its own stays at the default."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

# Folds run in threads, where warnings cannot be caught locally. A fit that stops early is
# still judged out of fold.
warnings.filterwarnings("ignore", module=r"sklearn\.utils\.optimize|scipy\.optimize\._linesearch")
warnings.filterwarnings("ignore", message="The number of unique classes is greater than 50%")

_GRADIENT = 0.7  # of the summed loss


def fit_l2(
    matrix: csr_matrix, targets: NDArray[np.int64], token_columns: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    model = LogisticRegression(solver="newton-cg", tol=min(2e-3, _GRADIENT / len(targets)), max_iter=20).fit(
        matrix, targets
    )
    if len(model.classes_) == 2:
        return model.coef_.T, model.intercept_
    return (model.coef_[1:] - model.coef_[0]).T, model.intercept_[1:] - model.intercept_[0]
