"""Classify social profiles from few labels. Each command is a function here; docs/python.md lists them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from classifier.api.demo import demo as demo
    from classifier.api.estimate import estimate as estimate
    from classifier.api.evaluate import evaluate as evaluate
    from classifier.api.explain import explain as explain
    from classifier.api.forget import forget as forget
    from classifier.api.graph.growth import growth as growth
    from classifier.api.graph.interests import interests as interests
    from classifier.api.graph.suggest import suggest as suggest
    from classifier.api.graph.ties import ties as ties
    from classifier.api.ingest import ingest as ingest
    from classifier.api.label import label as label
    from classifier.api.labels.batches import next_labels as next_labels
    from classifier.api.labels.batches import release_labels as release_labels
    from classifier.api.labels.export import export_labels as export_labels
    from classifier.api.labels.field import use_field as use_field
    from classifier.api.labels.importing import import_labels as import_labels
    from classifier.api.labels.importing import restore_labels as restore_labels
    from classifier.api.labels.withdraw import list_imports as list_imports
    from classifier.api.labels.withdraw import withdraw_labels as withdraw_labels
    from classifier.api.scikit_learn import ProfileClassifier as ProfileClassifier
    from classifier.api.score import score as score
    from classifier.api.simulate import simulate as simulate
    from classifier.api.status import status as status
    from classifier.api.topics import topics as topics
    from classifier.api.train import train as train
    from classifier.errors import ClassifierError as ClassifierError
    from classifier.reading import ReadOptions as ReadOptions

# Imported on first use, so that the command line starts at once.
_VERBS = "demo estimate evaluate explain forget ingest label score simulate status topics train"
_HOMES = {
    **{verb: f"api.{verb}" for verb in _VERBS.split()},
    **{verb: f"api.graph.{verb}" for verb in ("growth", "interests", "suggest", "ties")},
    "export_labels": "api.labels.export",
    "import_labels": "api.labels.importing",
    "next_labels": "api.labels.batches",
    "release_labels": "api.labels.batches",
    "restore_labels": "api.labels.importing",
    "list_imports": "api.labels.withdraw",
    "withdraw_labels": "api.labels.withdraw",
    "use_field": "api.labels.field",
    "ProfileClassifier": "api.scikit_learn",
    "ReadOptions": "reading",
    "ClassifierError": "errors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'classifier' has no attribute '{name}'")
    return getattr(import_module(f"classifier.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
