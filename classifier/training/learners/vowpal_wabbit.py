"""L1 logistic regression by Vowpal Wabbit's FTRL. It sees column numbers only, never a user's text."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from vowpalwabbit import Workspace

# Of the tokens offered. Many of those that clear the first penalty say the same thing, and drop out.
_CLEARING_SHARE, _MOST_KEPT = 0.3, 0.08
_ALWAYS_FEW = 50
_INTERCEPT_VALUE = 3  # a large value leaves the intercept all but free of the penalties
_ROW_VISITS = 10_000
_ROWS_AT_ONCE = 2000


def fit_l1(
    matrix: csr_matrix, targets: NDArray[np.int64], token_columns: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    classes, penalty = int(targets.max()) + 1, l1_penalty(matrix[:, :token_columns], targets)
    with TemporaryDirectory() as folder:
        data = write_examples(matrix, targets, Path(folder))
        for _ in range(10):
            margins = read_weights(train(data, matrix.shape, classes, penalty), matrix.shape[1], classes)
            excess = margins[:token_columns].any(axis=1).sum() / max(_MOST_KEPT * token_columns, _ALWAYS_FEW)
            if excess <= 1:
                break
            penalty *= 1.1 * excess**0.3
    if margins.shape[1] > 1:  # one against all
        margins = margins[:, 1:] - margins[:, :1]
    return margins[:-1], margins[-1]


def write_examples(matrix: csr_matrix, targets: NDArray[np.int64], folder: Path) -> Path:
    data, order = folder / "examples.txt", np.random.default_rng(0).permutation(len(targets))
    names = np.where(targets == 1, 1, -1) if targets.max() == 1 else targets + 1
    with data.open("wb") as file:
        for start in range(0, len(order), _ROWS_AT_ONCE):
            rows = order[start : start + _ROWS_AT_ONCE]
            examples(matrix[rows], names[rows]).to_frame().write_csv(
                file, include_header=False, quote_style="never"
            )
    return data


def train(data: Path, shape: tuple[int, int], classes: int, penalty: float) -> Path:
    """Returns the model file."""
    model, passes = data.with_name("model.vw"), int(np.clip(_ROW_VISITS // shape[0], 3, 15))
    # FTRL sums gradients over every pass, so its penalties grow with them.
    options = {
        "--loss_function": "logistic",
        "--ftrl_alpha": 0.2,
        "--ftrl_beta": 1,
        "--l1": passes * penalty,
        "--l2": passes / 6,
        "--passes": passes,
        "-b": max(10, ((shape[1] + 1) * _stride(classes)).bit_length()),
        "-d": data,
        "-f": model,
        **({"--oaa": classes} if classes > 2 else {}),
    }
    switches = ["--quiet", "--ftrl", "--noconstant", "-c", "-k", "--holdout_off", "--predict_only_model"]
    Workspace(arg_list=switches + [str(word) for pair in options.items() for word in pair]).finish()
    return model


def examples(matrix: csr_matrix, names: NDArray[np.integer]) -> pl.Series:
    """The intercept is one more column, as VW's own would share a slot with one of ours."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    entries = pl.DataFrame({"row": rows, "column": matrix.indices, "value": matrix.data})
    features = entries.group_by("row").agg(text=pl.format("{}:{}", "column", "value").str.join(" "))
    lines = pl.DataFrame({"row": np.arange(len(names)), "name": names}).join(
        features, on="row", how="left", maintain_order="left"
    )
    text = pl.format(
        f"{{}} | {matrix.shape[1]}:{_INTERCEPT_VALUE} {{}}", "name", pl.col("text").fill_null("")
    )
    return lines.select(text).to_series()


def read_weights(model: Path, columns: int, classes: int) -> NDArray[np.float64]:
    """Columns, then the intercept. Reloaded, as a live workspace holds weights from before truncation."""
    workspace = Workspace(arg_list=["--quiet", "-t", "-i", str(model)])
    stride, outputs = _stride(classes), classes if classes > 2 else 1
    weights = np.array(
        [
            workspace.get_weight(column * stride + output)
            for column in range(columns + 1)
            for output in range(outputs)
        ]
    ).reshape(columns + 1, outputs)
    workspace.finish()
    weights[-1] *= _INTERCEPT_VALUE
    return weights


def _stride(classes: int) -> int:
    return 1 if classes == 2 else 1 << (int(classes) - 1).bit_length()


def l1_penalty(tokens: csr_matrix, targets: NDArray[np.int64]) -> float:
    """The pull on a token's weight, from an empty model, that only a set share of the tokens exceeds."""
    if not tokens.shape[1]:
        return 0.0
    indicators = (targets[:, None] == np.arange(targets.max() + 1)).astype(np.float32)
    pulls = np.abs(tokens.T @ (indicators - indicators.mean(axis=0))).max(axis=1)
    return float(np.quantile(pulls, 1 - _CLEARING_SHARE))
