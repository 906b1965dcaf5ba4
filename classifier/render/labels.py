"""Reports on labels."""

from classifier.ops.labels_import import Imported, Listed
from classifier.render.document import Document, Heading, Part, Table
from classifier.stats.agreement import Agreement


def describe(result: Imported) -> Document:
    parts: list[Part] = [
        f"{result.rows:,} rows read, {result.added:,} new answers. "
        f"{result.labeled:,} profiles are labeled, {result.audit:,} of them in the random audit.",
        Table(("Class", "Profiles"), list(result.classes.items())),
        *remarks(result),
    ]
    if result.agreement is not None:
        parts += agreement_parts(result.agreement)
    return Document(f"Labels for {result.label}", parts)


def remarks(result: Imported) -> list[str]:
    """Whatever in an import the user should know of, a line each."""
    counts = {
        "Empty cells, which are no label": result.blank,
        "Skipped": result.skipped,
        "Cannot tell": result.cannot_tell,
        "Rejected assignments, left out": result.rejected,
        "Assignments kept though not yet approved": result.unreviewed,
        "Still pending": result.pending,
    }
    lists = {
        "Conflicts with earlier answers, now replaced (--annotator keeps both)": result.changed,
        "Profiles with conflicting answers": result.conflicts,
        "Ties, left unlabeled": result.ties,
        "Unmatched ids, kept until their profiles are ingested": result.unmatched,
        "Unmatched and probably rounded by a spreadsheet": result.probably_rounded,
    }
    return [f"{what}: {count:,}" for what, count in counts.items() if count] + [
        f"{what}: {_listing(listed)}" for what, listed in lists.items() if listed.count
    ]


def _listing(listed: Listed) -> str:
    more = ", ..." if listed.count > len(listed.examples) else ""
    return f"{listed.count:,} ({', '.join(listed.examples)}{more})"


def agreement_parts(agreement: Agreement) -> list[Part]:
    alpha = "" if agreement.alpha is None else f" Krippendorff's alpha is {agreement.alpha:.2f}."
    return [
        Heading("Agreement"),
        f"{agreement.overall:.0%} of pairs of answers agree, on {agreement.profiles:,} profiles.{alpha}",
        Table(
            ("Annotator", "Answers", "Shared", "Agreement"),
            [(one.annotator, one.answers, one.shared, one.agreement) for one in agreement.annotators],
        ),
    ]
