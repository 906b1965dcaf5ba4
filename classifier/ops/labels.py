"""The ops behind `classifier labels`."""

from classifier.ops.labels_import import Imported, import_field, import_labels

__all__ = ["Imported", "import_field", "import_labels"]
