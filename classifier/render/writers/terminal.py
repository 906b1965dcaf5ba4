"""A document as terminal text."""

import re

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from classifier.render.document import Document, Heading, Table, cell_text, numeric_columns
from classifier.writing.control_codes import CONTROL_CODES


def plain(text: str, style: str = "") -> Text:
    """Text that a terminal shows and never obeys."""
    return Text(re.sub(CONTROL_CODES, " ", text), style=style)


def write(document: Document, console: Console) -> None:
    console.print(plain(document.title, "bold"), soft_wrap=True)
    for part in document.parts:
        if isinstance(part, str):
            console.print(plain(part), soft_wrap=True)
        elif isinstance(part, Heading):
            console.print()
            console.print(plain(part.text, "bold"), soft_wrap=True)
        elif isinstance(part, Table):
            console.print(_table(part))


def _table(part: Table) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, numeric in zip(part.columns, numeric_columns(part), strict=True):
        table.add_column(plain(name), justify="right" if numeric else "left", overflow="fold")
    for row in part.rows:
        table.add_row(*(plain(cell_text(value)) for value in row))
    return table
