"""The built-in classifiers, with scikit-learn's interface."""

import os
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted

from . import _core, _models
from ._core import InputError
from ._models import is_plain_row

# Scaling and tuning need rows. After a first batch of fewer than FEW_ROWS, the model is made again
# from all rows so far whenever their number has doubled, until it has seen ENOUGH_ROWS.
FEW_ROWS = 100
ENOUGH_ROWS = 1000


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An online classifier of `beliefflow-lr` or `beliefflow-mlp`.

    `options` are the method's own, such as `learning_rate`, and `scale` and `preset`. `tool` says
    which runner's method is meant; by default it is the linear one, unless `hidden` is given.
    `fit` makes one pass, over shuffled rows unless `shuffle` is false.
    """

    _row_shape: tuple[int, int] | None = None

    def __init__(
        self,
        method: str = "adagrad",
        *,
        tool: str | None = None,
        seed: int = 0,
        shuffle: bool = True,
        **options: Any,
    ) -> None:
        self.method = method
        self.tool = tool
        self.seed = seed
        self.shuffle = shuffle
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}

    def set_params(self, **params: Any) -> "Classifier":
        named = {name: params.pop(name) for name in self._get_param_names() if name in params}
        super().set_params(**named)
        self._options = self._options | params
        return self

    def fit(self, X: Any, y: Any) -> "Classifier":
        """Starts afresh, and learns each row once."""
        table, labels = _checked(X, y)
        if self.shuffle:
            order = np.random.default_rng(self.seed).permutation(len(labels))
            table = table.iloc[order] if isinstance(table, pd.DataFrame) else table[order]
            labels = labels[order]
        self._start(table, labels, unique_labels(labels))
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> "Classifier":
        """Learns the rows in their order. The first call needs `classes` if `y` lacks one."""
        if not (is_plain_row(X, self._row_shape) and self._learn_one(X, y, classes)):
            self._learn_many(X, y, classes)
        return self

    def predict_proba(self, X: Any, *, averaged: bool = False) -> NDArray[np.float64]:
        """By the mean weights, or with `averaged`, over the belief where the method has one."""
        if is_plain_row(X, self._row_shape):
            rows, count = X, 1
        else:
            check_is_fitted(self)
            table = _models.checked(X, self._model)
            rows, count = _models.rows_for(self._model, table), table.shape[0]
        out = np.empty((count, len(self._numbers)))
        self._model.predict(rows, averaged, out)
        return out if self._order is None else out[:, self._order]

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    @property
    def options_(self) -> dict[str, Any]:
        """All of the method's options, with the values that tuning chose."""
        check_is_fitted(self)
        return _models.options_of(self._model)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `beliefbench predict` and `--load-model` read."""
        check_is_fitted(self)
        self._model.save(os.fspath(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Classifier":
        """Reads a file that `save` or `--save-model` wrote."""
        model = _models.load_model(path, policy=False)
        loaded = cls(
            model.method(), tool=model.tool(), seed=model.seed(), **_models.options_of(model)
        )
        loaded._adopt(model, np.array(_models.labels_of(model)), model.classes())
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _start(self, table: Any, labels: NDArray[Any], classes: NDArray[Any]) -> None:
        names = [str(label) for label in classes.tolist()]
        places = _places(labels, classes)
        model = _models.new_model(
            self.tool or "",
            self.method,
            self.seed,
            self._options,
            names,
            table,
            places,
            len(labels),
        )
        numbers = np.array([model.classes().index(name) for name in names])
        model.learn(_models.rows_for(model, table), numbers[places])
        self._adopt(model, classes, names)

    def _adopt(self, model: _core.Model, classes: NDArray[Any], names: list[str]) -> None:
        self._model = model
        self.classes_ = classes
        # The model sorts its classes by their text, which may be another order than NumPy's.
        order = [model.classes().index(name) for name in names]
        self._order = None if order == sorted(order) else order
        self._numbers = dict(zip(classes.tolist(), order, strict=True))
        columns = model.columns(False)
        self.n_features_in_ = len(columns) or model.features()
        if any(columns):
            self.feature_names_in_ = np.array(columns, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        self._row_shape = _models.plain_shape(model)
        self._given_classes: Any = None
        self._early: list[tuple[Any, Any]] = []
        self._early_rows = self._restart_at = 0

    def _learn_one(self, x: NDArray[Any], y: Any, classes: Any) -> bool:
        """The short way, for a plain row and a known label. False if it does not apply."""
        if classes is not None and classes is not self._given_classes:
            return False
        try:
            (label,) = y.tolist() if type(y) is np.ndarray else y
            number = self._numbers[label]
        except (KeyError, TypeError, ValueError):
            return False
        self._model.learn_one(x, number)
        if self._early:
            self._remember(x, [label])
        return True

    def _learn_many(self, given_table: Any, given_labels: Any, classes: Any) -> None:
        table, labels = _checked(given_table, given_labels, getattr(self, "_model", None))
        if not hasattr(self, "classes_"):
            self._start(table, labels, unique_labels(labels if classes is None else classes))
            if len(labels) < FEW_ROWS:
                self._restart_at = 2 * len(labels)
                self._remember(table, labels)
        else:
            if classes is not None and set(unique_labels(classes).tolist()) != set(self._numbers):
                raise InputError(f"classes={classes!r} differs from the first {self.classes_!r}")
            places = _places(labels, self.classes_)
            numbers = places if self._order is None else np.array(self._order)[places]
            self._model.learn(_models.rows_for(self._model, table), numbers)
            if self._early:
                self._remember(table, labels)
        self._given_classes = classes

    def _remember(self, table: Any, labels: Any) -> None:
        self._early.append((table.copy(), labels.copy()))
        self._early_rows += len(labels)
        if self._early_rows < self._restart_at:
            return
        table = _joined([table for table, _ in self._early])
        labels = np.concatenate([labels for _, labels in self._early])
        given_classes = self._given_classes
        self._start(table, labels, self.classes_)
        self._given_classes = given_classes
        if len(labels) < ENOUGH_ROWS:
            self._early, self._early_rows = [(table, labels)], len(labels)
            self._restart_at = min(2 * len(labels), ENOUGH_ROWS)


def _checked(table: Any, labels: Any, model: _core.Model | None = None) -> tuple[Any, NDArray[Any]]:
    if labels is None:
        raise InputError("Classifier requires y to be passed, but the target y is None")
    table, labels = _models.checked(table, model), column_or_1d(labels, warn=True)
    check_consistent_length(table, labels)
    if labels.dtype.kind not in "biu":
        check_classification_targets(labels)
    return table, labels


def _places(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
    numbered = labels.dtype.kind in "iu" and np.array_equal(classes, np.arange(len(classes)))
    if numbered and 0 <= labels.min() <= labels.max() < len(classes):
        return labels.astype(np.int64, copy=False)
    places: NDArray[Any] = pd.Index(classes).get_indexer(labels)
    if places.min() < 0:
        raise InputError(f"the label {labels[places.argmin()]} is not among the classes {classes}")
    return places


def _joined(tables: list[Any]) -> Any:
    if isinstance(tables[0], pd.DataFrame):
        names = tables[0].columns
        return pd.concat([pd.DataFrame(table, columns=names) for table in tables])
    if any(map(sparse.issparse, tables)):
        return sparse.vstack([sparse.csr_array(table) for table in tables], format="csr")
    return np.concatenate(tables)
