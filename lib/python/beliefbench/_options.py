"""Keyword arguments as the command line's options."""

import os
from collections.abc import Iterable, Mapping
from typing import Any


def flags(options: Mapping[str, Any]) -> dict[str, list[str]]:
    """`learning_rate=[0.1, 1]` becomes `--learning-rate 0.1,1`. None leaves an option out."""
    return {
        name.replace("_", "-"): [_text(item) for item in listed(value)]
        for name, value in options.items()
        if value is not None
    }


def listed(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(value) if several else [value]


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if hasattr(value, "item"):  # A NumPy scalar.
        value = value.item()
    return str(value).lower() if isinstance(value, bool) else str(value)
