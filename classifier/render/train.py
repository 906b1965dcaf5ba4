"""What `train` made."""

from classifier.api.train import Trained
from classifier.render import ingest, labels
from classifier.render.document import Document, Part, Table
from classifier.render.quality import quality_parts


def describe(result: Trained) -> Document:
    parts: list[Part] = []
    if result.ingested:
        parts += ingest.describe(result.ingested).parts
    if result.imported:
        parts += labels.remarks(result.imported)
    parts += [
        "",
        *quality_parts(result.quality, result.caveat),
        "",
        Table(["Class", "Trained on"], list(result.classes.items())),
        "",
        f"The {result.learner} learner kept {result.token_weights:,} of {result.tokens:,} token weights.",
        f"Features in use: {', '.join(result.blocks)}.",
    ]
    notes = {
        f"Mutual information selected the best {result.selected_share:.1%} of tokens.": result.selected_share
        < 1,
        "Label-guided topics from the unlabeled pool helped, and are included.": result.guided_topics,
        "Probabilities are calibrated to the random audit labels.": result.calibrated_to_audit,
        "This label is aggregate-only: its weights are not saved.": result.aggregate_only,
    }
    parts += (note for note, applies in notes.items() if applies)
    return Document(f"Trained '{result.label}' into {result.folder}", parts)
