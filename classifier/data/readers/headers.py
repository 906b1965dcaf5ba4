"""Finding a table's header under titles, notes and empty rows."""

from collections import Counter
from collections.abc import Collection, Sequence

from classifier.data.readers import limits
from classifier.data.readers.names import ALIASES, plain, usable
from classifier.data.readers.tally import LINE
from classifier.errors import ClassifierError

SEARCHED_ROWS = 100
ID_NAMES = (*ALIASES["id"], *ALIASES["author"])


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells) and cells[0].startswith("# ")


def find_header(rows: Sequence[Sequence[str]], known: Collection[str]) -> tuple[tuple[int, int], int]:
    """How sure it is, comparable between delimiters or sheets, and the header's position."""
    widths = Counter(len(row) for row in rows if filled(row) and not is_comment(row))
    usual = widths.most_common(1)[0][0] if widths else 0
    # A title may hold a known name too, but it has fewer of them, or stands alone.
    scores = [
        (filled(row) > 1 and not is_comment(row), count, -number)
        for number, row in enumerate(rows)
        if (count := len({plain(cell) for cell in row if len(cell) < 100}.intersection(known)))
    ]
    if scores:
        number = -max(scores)[2]
        return (2, len(rows[number])), number
    for number, row in enumerate(rows):
        if filled(row) > 1 and len(row) >= usual and not is_comment(row):
            return (1, len(row) if usual > 1 else 0), number
    return (0, 0), next((number for number, row in enumerate(rows) if filled(row)), len(rows))


def column_names(header: Sequence[str], source: object, line: int) -> list[str]:
    """Trimmed and distinct."""
    if len(header) > limits.COLUMNS:
        raise ClassifierError(f"{source}, line {line}: {limits.TOO_WIDE}.")
    names: dict[str, None] = {LINE: None}
    for number, cell in enumerate(header, 1):
        name = usable(cell.strip(" \t\u00a0\ufeff").replace("\0", "")) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)[1:]
