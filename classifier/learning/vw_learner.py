"""L1 logistic regression by Vowpal Wabbit's FTRL. It sees column numbers only, never a user's text."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from vowpalwabbit import Workspace

_KEPT_SHARE = 0.05  # of the tokens offered
_ROW_VISITS = 20_000
_ROWS_AT_ONCE = 2000


def fit_l1(
    matrix: csr_matrix, targets: NDArray[np.int64], token_columns: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    with TemporaryDirectory() as folder:
        margins = read_weights(
            train(matrix, targets, token_columns, Path(folder)), matrix.shape[1], targets.max() + 1
        )
    if margins.shape[1] > 1:  # one against all
        margins = margins[:, 1:] - margins[:, :1]
    return margins[:-1], margins[-1]


def train(matrix: csr_matrix, targets: NDArray[np.int64], token_columns: int, folder: Path) -> Path:
    """Returns the model file."""
    classes = int(targets.max()) + 1
    passes = int(np.clip(_ROW_VISITS // len(targets), 3, 20))
    data, model = folder / "examples.txt", folder / "model.vw"
    order = np.random.default_rng(0).permutation(len(targets))
    names = np.where(targets == 1, 1, -1) if classes == 2 else targets + 1
    with data.open("wb") as file:
        for start in range(0, len(order), _ROWS_AT_ONCE):
            rows = order[start : start + _ROWS_AT_ONCE]
            examples(matrix[rows], names[rows]).to_frame().write_csv(
                file, include_header=False, quote_style="never"
            )
    # FTRL sums gradients over every pass, so its penalties grow with them.
    options = {
        "--loss_function": "logistic",
        "--ftrl_alpha": 0.2,
        "--ftrl_beta": 1,
        "--l1": passes * _l1_threshold(matrix[:, :token_columns], targets),
        "--l2": passes / 2,
        "--passes": passes,
        "-b": max(10, ((matrix.shape[1] + 1) * _stride(classes)).bit_length()),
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
    text = pl.format(f"{{}} | {matrix.shape[1]}:{INTERCEPT_VALUE} {{}}", "name", pl.col("text").fill_null(""))
    return lines.select(text).to_series()


# A large value leaves the intercept all but free of the penalties.
INTERCEPT_VALUE = 3


def read_weights(model: Path, columns: int, classes: int) -> NDArray[np.float64]:
    """Columns, then the intercept. Reloaded, because a live workspace holds weights from before truncation."""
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
    weights[-1] *= INTERCEPT_VALUE
    return weights


def _stride(classes: int) -> int:
    return 1 if classes == 2 else 1 << (int(classes) - 1).bit_length()


def _l1_threshold(tokens: csr_matrix, targets: NDArray[np.int64]) -> float:
    """The pull on a token's weight, from an empty model, that only the kept share of tokens exceeds."""
    if not tokens.shape[1]:
        return 0.0
    indicators = (targets[:, None] == np.arange(targets.max() + 1)).astype(np.float32)
    pulls = np.abs(tokens.T @ (indicators - indicators.mean(axis=0))).max(axis=1)
    return float(np.quantile(pulls, 1 - _KEPT_SHARE))
