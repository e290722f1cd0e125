"""Data in memory as files, so that a study reads it exactly as it reads any other."""

import os
from pathlib import Path
from typing import Any

from ._core import InputError


def store_data(options: dict[str, Any], folder: Path) -> None:
    """Replaces the arrays and data frames among `options` by files in `folder`."""
    for name in ("data", "test"):
        value = options.get(name)
        if value is None or _is_path(value):
            continue
        if isinstance(value, list | tuple) and all(map(_is_path, value)):
            continue
        labels = None
        if isinstance(value, list | tuple) and len(value) == 2:
            value, labels = value
        elif (
            name == "data"
            and hasattr(options.get("label"), "__len__")
            and not _is_path(options["label"])
        ):
            labels = options.pop("label")
        store = _store_frame if hasattr(value, "to_csv") else _store_arrays
        options[name] = store(value, labels, folder / name, options)


def label_name(taken: Any) -> str:
    """A name for the labels that none of these columns has."""
    name = "label"
    while name in {str(column).lower() for column in taken}:
        name += "_"
    return name


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _store_frame(frame: Any, labels: Any, stem: Path, options: dict[str, Any]) -> Path:
    import numpy as np

    if labels is not None:
        options["label"] = options.get("label") or label_name(frame.columns)
        frame = frame.assign(**{options["label"]: np.asarray(labels)})
    options.setdefault("header", True)
    frame.to_csv(stem.with_suffix(".csv"), index=False)
    return stem.with_suffix(".csv")


def _store_arrays(matrix: Any, labels: Any, stem: Path, _options: dict[str, Any]) -> Path:
    import numpy as np

    if labels is None:
        raise InputError(f"{stem.name}: give a path, a data frame, or a pair (X, y)")
    y = np.asarray(labels)
    if y.dtype == object:
        y = np.array(["" if label is None else str(label) for label in y.ravel()])
    if hasattr(matrix, "tocsr"):
        sparse = matrix.tocsr()
        arrays = {key: getattr(sparse, key) for key in ("data", "indices", "indptr", "shape")}
    else:
        dense = np.asarray(matrix)
        arrays = {"X": dense.astype(float) if dense.dtype.kind in "OUS" else dense}
    np.savez(stem.with_suffix(".npz"), y=y, **arrays)
    return stem.with_suffix(".npz")
