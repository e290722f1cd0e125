"""What classifiers and policies share: making a model, and passing it rows."""

import operator
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from . import _core
from ._core import InputError
from ._data_files import label_name
from ._options import flags

POLICY_TOOL = "bll-bandit"
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


def is_plain_row(row: Any, shape: tuple[int, int] | None) -> bool:
    """Whether the core can take this as it is, which spares a short call all other checks."""
    return (
        type(row) is np.ndarray and row.shape == shape and row.dtype in _FLOATS and row.flags.carray
    )


def plain_shape(model: _core.Model) -> tuple[int, int] | None:
    return (1, model.features()) if model.takes_matrices() else None


def checked(table: Any, model: _core.Model | None = None) -> Any:
    """A data frame with its columns' names or with words, or else a matrix of numbers."""
    if model and not model.takes_matrices() and not sparse.issparse(table):
        table = pd.DataFrame(table)
    if isinstance(table, pd.DataFrame) and (_has_names(table) or not _is_numeric(table)):
        if table.empty:
            raise InputError("the data frame is empty")
        return table
    # A model refuses infinite values itself, as it converts them.
    return check_array(table, accept_sparse="csr", dtype=list(_FLOATS), ensure_all_finite=False)


def new_model(
    tool: str,
    method: str,
    seed: int,
    options: dict[str, Any],
    classes: Sequence[Any],
    table: Any,
    labels: Sequence[int] | np.ndarray = (),
    rounds: int = 0,
    real_rewards: bool = False,
) -> _core.Model:
    """A model that has not learnt yet. `table` is a checked one, and `labels` index `classes`."""
    if operator.index(seed) < 0:
        raise InputError(f"the seed {seed} is negative")
    request = _core.ModelRequest()
    request.tool, request.method, request.seed = tool, method, int(seed)
    request.options = flags(options)
    request.classes = [str(name) for name in classes]
    request.rounds, request.real_rewards = rounds, real_rewards
    if not isinstance(table, pd.DataFrame):
        rows = _matrix(table)
    else:
        table = table.rename(columns=str)
        request.columns = [*table.columns, label_name(table.columns)]
        request.categorical = [str(name) for name in table.select_dtypes("category").columns]
        rows = _matrix(table) if _is_numeric(table) else _csv(table)
    return _core.Model(request, rows, np.asarray(labels, dtype=np.int64))


def load_model(path: str | os.PathLike[str], policy: bool) -> _core.Model:
    model = _core.Model(os.fspath(path))
    if (model.tool() == POLICY_TOOL) != policy:
        raise InputError(f"{path}: load this model with {'Classifier' if policy else 'Policy'}")
    return model


def options_of(model: _core.Model) -> dict[str, Any]:
    return {name.replace("-", "_"): value for name, value in model.options().items()}


def labels_of(model: _core.Model) -> list[Any]:
    """A file holds the classes as text. They become numbers or booleans if all of them can."""
    names = model.classes()
    if names == ["False", "True"]:
        return [False, True]
    for number in (int, float):
        try:
            labels = [number(name) for name in names]
        except ValueError:
            continue
        if len(set(labels)) == len(names):
            return labels
    return list(names)


def rows_for(model: _core.Model, table: Any) -> Any:
    """A checked table in the form that the model takes. Named columns may come in any order."""
    used, every = model.columns(True), model.columns(False)
    if isinstance(table, pd.DataFrame) and _has_names(table) and any(used):
        by_name = model.takes_matrices() and table.columns.is_unique and {*used} <= {*table.columns}
        return _matrix(table[used]) if by_name and _is_numeric(table[used]) else _csv(table)
    if model.takes_matrices() and table.shape[1] == model.features():
        return _matrix(table)
    expected = len(every) or model.features()
    if table.shape[1] != expected:
        user = "Policy" if model.tool() == POLICY_TOOL else "Classifier"
        raise InputError(
            f"X has {table.shape[1]} features, but {user} is expecting {expected} features as input"
        )
    frame = pd.DataFrame(table.toarray() if sparse.issparse(table) else table)
    if any(every):
        return _csv(frame.set_axis(every, axis="columns"))
    # Where the model's columns have no names, they are matched by position.
    return frame.to_csv(index=False, na_rep="?").encode(), len(frame)


def _has_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns)


def _is_numeric(frame: pd.DataFrame) -> bool:
    return all(dtype.kind in "biuf" for dtype in frame.dtypes)


def _matrix(table: Any) -> Any:
    if isinstance(table, pd.DataFrame):
        table = table.to_numpy(dtype=np.float64, na_value=np.nan)
    if not sparse.issparse(table):
        return np.require(table, table.dtype.newbyteorder("="), "CA")
    table.check_format()
    if not table.has_canonical_format:
        table = table.copy()
        table.sum_duplicates()
    indices = (table.indptr.astype(np.int64), table.indices.astype(np.int64))
    return (*indices, table.data.astype(np.float64), table.shape[1])


def _csv(frame: pd.DataFrame) -> tuple[bytes, int]:
    # Labels travel apart. The column that stands in for them also keeps a row from being blank.
    frame = frame.assign(**{label_name(frame.columns): np.arange(len(frame)) % 2})
    return frame.to_csv(index=False).encode(), len(frame)
