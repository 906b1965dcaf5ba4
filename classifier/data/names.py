"""How the names of labels and classes are matched, and which labels are sensitive."""

import re
import unicodedata
from collections.abc import Iterable

from classifier.errors import ClassifierError

_SENSITIVE = re.compile(
    r"ethnic|religio|health|sexual|politic|lgbt|disab|diagnos|pregnan|partisan|ideolog|depress|suicid"
    r"|\b(races?|racial|caste|faith|muslim|jewish|christian|hindu|atheist|medical|illness|disease|hiv"
    r"|gay|lesbian|queer|trans|transgender|orientation|party|vote|voter|voting|democrat|republican)\b"
)


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_key(name: str) -> str:
    """The same for every way of typing a name."""
    return re.sub(r"(?<=\w)\.$", "", tidy(unicodedata.normalize("NFKC", name)).casefold())


def header_key(column: str) -> str:
    """The same for WorkerId, "Worker ID" and worker_id."""
    return re.sub(r"^'|(?<=\w)[ _-](?=\w)", "", name_key(column))


def check_label(label: str) -> None:
    if name_key(label) in ("", "id"):
        raise ClassifierError(
            f"A label cannot be named '{label}'.", "Name it for the question, as in 'role'."
        )


def is_sensitive(label: str, classes: Iterable[str] = ()) -> bool:
    """Whether a label is named for ethnicity, religion, health, sexuality or politics."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", " ".join([label, *classes]))
    return _SENSITIVE.search(words.casefold()) is not None
