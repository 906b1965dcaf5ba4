"""The card that travels with a model."""

import re
from collections.abc import Sequence
from typing import Any

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "auc": "AUC",
    "log_loss": "Log loss",
    "calibration_error": "Calibration error",
}
_STALE = "**Stale.** Accounts have been erased since this model was trained. Train it again.\n\n"


def model_card(label: str, views: Sequence[str], about: dict[str, Any]) -> str:
    quality = about["quality"]
    classes = "\n".join(f"| {_as_text(name)} | {count:,} |" for name, count in about["labels"].items())
    sources = ", ".join(f"{count:,} {draw}" for draw, count in about["label_sources"].items())
    errors = "\n".join(
        "| {} | {value:.3f} | {low:.3f} to {high:.3f} |".format(name, **quality[key])
        for key, name in METRIC_NAMES.items()
        if quality[key]["high"] is not None
    )
    return f"""# Model card: {_as_text(label)}

{_STALE if about["stale"] else ""}This model guesses a class from a profile's {", ".join(views)}. \
A guess is not a fact about a person.

## Data

Trained on {about["trained_at"][:10]} by the {about["learner"]} learner, with features learned from a \
pool of {about["pool"]:,} profiles. Label sources: {sources}.

| Class | Labels |
|---|--:|
{classes}

The folder holds no profile and no list of who had which label. It does hold words and account ids that at \
least two profiles used, so share it as carefully as the data.

## Measured errors

{about["caveat"]} Always answering the largest class has accuracy {quality["majority_baseline"]:.3f}.

| Measure | Value | 95% interval |
|---|--:|---|
{errors}

Errors differ between groups, and on other platforms, languages or years. `classifier evaluate` shows slices.

## Abstention

A profile with no word or follow that the model knows gets no prediction; {about["without_evidence"]:.1%} of \
the pool is like that. `score --min-confidence` also withholds unsure predictions.

## Intended use

Describing audiences like the pool, in aggregate. {_per_person(about)}

## Excluded uses

Decisions about a person, such as on work, credit, housing, insurance or policing. Targeting, outing or \
watching individuals. Presenting a guess as what someone says about themselves. Counting predictions as \
class shares, which is biased: use `classifier estimate`.
"""


def _per_person(about: dict[str, Any]) -> str:
    if about["aggregate_only"]:
        return "This label is aggregate-only: the model gives no output for single people."
    if about["per_person_chosen"]:
        return "Per-person output was switched on explicitly (`--per-person`) by whoever trained it."
    return "Per-person output is allowed."


def _as_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&!~$:@])", r"\\\1", " ".join(text.split()))
