"""A result as one JSON object."""

import os
from typing import Any

import orjson


def to_json(result: object) -> str:
    """Fields whose names start with an underscore are left out; NaN becomes null."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_PASSTHROUGH_DATACLASS
    return orjson.dumps(result, default=_simplify, option=options).decode()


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
