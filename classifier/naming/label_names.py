"""How the names of labels and classes are matched, and which labels are sensitive."""

import re
import unicodedata
from collections.abc import Iterable

from classifier.errors import ClassifierError
from classifier.naming import sensitive_words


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
    """Whether a label or its classes are named for ethnicity, religion, health, sexuality or politics."""
    name, classes = _words(label), [_words(each) for each in classes]
    if _mentions(name, sensitive_words.SUBJECT_STEMS, sensitive_words.SUBJECT_WORDS):
        return True
    if _mentions(" ".join([name, *classes]), sensitive_words.MEMBER_STEMS, sensitive_words.MEMBER_WORDS):
        return True
    return _bare([name], sensitive_words.BARE_WORDS) or _bare(classes, sensitive_words.BARE_CLASS_WORDS)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", _unaccented(name))
    return " ".join(re.split(r"[\s\d_!-/:-@]+", spaced.casefold())).strip()


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def _any_of(entries: str) -> str:
    return f"(?:{'|'.join(_unaccented(entries).split())})"


def _whole(words: str) -> str:
    return rf"\b(?:is|has|non)?{_any_of(words)}(?:e?s)?\b"


def _mentions(text: str, stems: str, words: str) -> bool:
    return re.search(f"{_any_of(stems)}|{_whole(words)}", text) is not None


def _bare(names: list[str], words: str) -> bool:
    """Whether two of the names, or the only one that says anything, are made of these words."""
    telling = {re.sub(_whole(sensitive_words.FILLER_WORDS), "", name).strip() for name in names} - {""}
    bare = [name for name in telling if not re.sub(_whole(words), "", name).strip()]
    literal = not telling.isdisjoint(sensitive_words.LITERAL_WORDS.split())
    return len(bare) >= (3 if literal else 2) or len(bare) == len(telling) == 1
