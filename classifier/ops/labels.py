"""The ops behind `classifier labels`."""

from classifier.ops.labels_export import export_labels
from classifier.ops.labels_import import Imported, import_field, import_labels

__all__ = ["Imported", "export_labels", "import_field", "import_labels"]
