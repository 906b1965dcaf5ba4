"""A result as one JSON object."""

import os
import re
from typing import Any

import orjson

from classifier.writing.control_codes import CONTROL_CODES


def to_json(result: object) -> str:
    """Fields whose names start with an underscore are left out; NaN becomes null."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATACLASS
    text = orjson.dumps(result, default=_simplify, option=options).decode()
    return re.sub(CONTROL_CODES, lambda code: f"\\u{ord(code[0]):04x}", text)


def _simplify(value: Any) -> Any:
    if hasattr(value, "__dataclass_fields__"):
        # A trailing underscore only dodges a keyword, as in `class_`.
        return {
            name.rstrip("_"): getattr(value, name)
            for name in value.__dataclass_fields__
            if not name.startswith("_")
        }
    if hasattr(value, "to_dicts"):
        return value.to_dicts()
    if hasattr(value, "tolist"):
        return value.tolist()
    return os.fspath(value)
