"""Python objects as methods. Each run gets an untrained copy of its own."""

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ._core import InputError

OwnMethod = tuple[str, Callable[[int], Any]]


def split_methods(methods: Any) -> tuple[list[str] | None, list[OwnMethod]]:
    """The names of all the methods, and how to make those that are objects."""
    if methods is None:
        return None, []
    names: list[str] = []
    own: list[OwnMethod] = []
    for entry in methods if isinstance(methods, list | tuple) else [methods]:
        if isinstance(entry, str):
            names.append(entry)
            continue
        named = entry if isinstance(entry, Mapping) else {_name_of(entry, names): entry}
        for name, learner in named.items():
            names.append(name)
            own.append((name, partial(_adapter_for(name, learner), learner)))
    return names, own


def _name_of(learner: Any, taken: list[str]) -> str:
    steps = getattr(learner, "steps", None)  # A River pipeline is named after its last step.
    name = type(list(steps.values())[-1] if isinstance(steps, Mapping) else learner).__name__
    return name if name not in taken else f"{name}-{len(taken) + 1}"


def _adapter_for(name: str, learner: Any) -> type:
    if hasattr(learner, "learn_one") and not isinstance(learner, type):
        return _RiverRound
    if hasattr(learner, "partial_fit") and not isinstance(learner, type):
        return _ScikitRound
    raise InputError(f"the method {name} is not an object with learn_one or partial_fit")


def _normalised(weights: list[float]) -> list[float]:
    """A learner that knows nothing yet gives every class the same probability."""
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


class _RiverRound:
    def __init__(self, learner: Any, classes: int) -> None:
        self.learner = learner.clone() if hasattr(learner, "clone") else copy.deepcopy(learner)
        self.labels = [False, True] if classes == 2 else list(range(classes))
        self.gives_probabilities = hasattr(learner, "predict_proba_one")

    def __call__(
        self, _features: int, indices: list[int], values: list[float], label: int | None
    ) -> list[float]:
        x = dict(zip(indices, values, strict=True))
        answer = self.predict(x)
        probabilities = _normalised([float(answer.get(one, 0)) for one in self.labels])
        if label is not None:
            self.learner.learn_one(x, self.labels[label])
        return probabilities

    def predict(self, x: dict[int, float]) -> Any:
        if self.gives_probabilities:
            try:
                return self.learner.predict_proba_one(x)
            except NotImplementedError:
                self.gives_probabilities = False
        return {self.learner.predict_one(x): 1}


class _ScikitRound:
    def __init__(self, learner: Any, classes: int) -> None:
        from sklearn.base import clone

        self.learner = clone(learner, safe=False)
        self.classes = list(range(classes))
        self.trained = False

    def __call__(
        self, features: int, indices: list[int], values: list[float], label: int | None
    ) -> list[float]:
        import numpy as np

        x = np.zeros((1, features))
        x[0, indices] = values
        if not self.trained:
            answer = [0.0] * len(self.classes)
        elif hasattr(self.learner, "predict_proba"):
            # Naive Bayes gives NaN until it has seen some spread.
            answer = np.nan_to_num(self.learner.predict_proba(x)[0]).tolist()
        else:
            answer = np.equal(self.classes, self.learner.predict(x)[0]).tolist()
        if label is not None:
            self.learner.partial_fit(x, [label], classes=self.classes)
            self.trained = True
        return _normalised(answer)
