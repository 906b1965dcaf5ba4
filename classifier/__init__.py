"""Classify social profiles from few labels. Each command is a function here; docs/python.md lists them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from classifier.data.readers import ReadOptions as ReadOptions
    from classifier.errors import ClassifierError as ClassifierError
    from classifier.ops.demo import demo as demo
    from classifier.ops.estimate import estimate as estimate
    from classifier.ops.estimator import ProfileClassifier as ProfileClassifier
    from classifier.ops.evaluate import evaluate as evaluate
    from classifier.ops.explain import explain as explain
    from classifier.ops.forget import forget as forget
    from classifier.ops.growth import growth as growth
    from classifier.ops.ingest import ingest as ingest
    from classifier.ops.interests import interests as interests
    from classifier.ops.label import label as label
    from classifier.ops.labels_export import export_labels as export_labels
    from classifier.ops.labels_field import use_field as use_field
    from classifier.ops.labels_import import import_labels as import_labels
    from classifier.ops.labels_import import restore_labels as restore_labels
    from classifier.ops.labels_next import next_labels as next_labels
    from classifier.ops.labels_next import release_labels as release_labels
    from classifier.ops.labels_withdraw import list_imports as list_imports
    from classifier.ops.labels_withdraw import withdraw_labels as withdraw_labels
    from classifier.ops.score import score as score
    from classifier.ops.simulate import simulate as simulate
    from classifier.ops.status import status as status
    from classifier.ops.suggest import suggest as suggest
    from classifier.ops.ties import ties as ties
    from classifier.ops.topics import topics as topics
    from classifier.ops.train import train as train

# Imported on first use, so that the command line starts at once.
_VERBS = (
    "demo estimate evaluate explain forget growth ingest interests label score simulate status suggest ties "
    "topics train"
)
_HOMES = {
    **{verb: f"ops.{verb}" for verb in _VERBS.split()},
    "export_labels": "ops.labels_export",
    "import_labels": "ops.labels_import",
    "next_labels": "ops.labels_next",
    "release_labels": "ops.labels_next",
    "restore_labels": "ops.labels_import",
    "list_imports": "ops.labels_withdraw",
    "withdraw_labels": "ops.labels_withdraw",
    "use_field": "ops.labels_field",
    "ProfileClassifier": "ops.estimator",
    "ReadOptions": "data.readers",
    "ClassifierError": "errors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'classifier' has no attribute '{name}'")
    return getattr(import_module(f"classifier.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
