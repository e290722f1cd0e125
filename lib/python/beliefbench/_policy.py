"""The built-in bandit policies."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import _core, _models
from ._core import InputError


class Policy:
    """A contextual bandit policy of `bll-bandit`.

    `actions` is their number, or a list of them. `contexts` is a sample of rows, on which the
    encoding and the scaling are fitted; without it, a context must be numbers, and is not scaled.
    `rounds` is how many to expect, which sets some defaults. Rewards lie from 0 to 1 unless
    `real_rewards` is true. `options` are the method's own, such as `explore`.
    """

    def __init__(
        self,
        method: str,
        actions: int | Sequence[Any],
        *,
        contexts: Any = None,
        rounds: int = 10_000,
        real_rewards: bool = False,
        seed: int = 0,
        **options: Any,
    ) -> None:
        self.method = method
        self.actions = list(range(actions) if isinstance(actions, int | np.integer) else actions)
        self._pool = options.get("task") == "pool"
        self._request = (seed, options, rounds, real_rewards)
        self._model: _core.Model | None = None
        # Without a sample, a model of one feature checks the options now.
        if contexts is None:
            self._new_model(np.zeros((1, 1)), scale="none")
        else:
            self._adopt(self._new_model(_models.checked(contexts)))

    def choose(self, context: Any) -> Any:
        """The action to take, exploring as the method does."""
        model, rows = self._rows(context)
        return self._by_number[model.choose(rows, True)]

    def best(self, context: Any) -> Any:
        """The action with the highest expected reward."""
        model, rows = self._rows(context)
        return self._by_number[model.choose(rows, False)]

    def probabilities(self, context: Any) -> dict[Any, float]:
        """How likely `choose` would now take each action."""
        model, rows = self._rows(context)
        return dict(zip(self._by_number, model.probabilities(rows), strict=True))

    def learn(self, context: Any, action: Any, reward: float) -> None:
        """The feedback may come late, or be about an action that the policy did not choose."""
        model, rows = self._rows(context)
        if action not in self._by_number:
            raise InputError(f"{action!r} is not among the actions {self.actions}")
        model.reward(rows, self._by_number.index(action), float(reward))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that `beliefbench predict` and `--load-model` read."""
        if self._model is None:
            raise InputError("the policy has seen no context yet")
        self._model.save(os.fspath(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Policy":
        """Reads a file that `save` or `--save-model` wrote."""
        model = _models.load_model(path, policy=True)
        loaded = cls.__new__(cls)
        loaded.method, loaded._model = model.method(), model
        loaded._pool = model.options().get("task") == "pool"
        loaded.actions = list(range(model.actions())) if loaded._pool else _models.labels_of(model)
        loaded._by_number = loaded.actions
        return loaded

    def _new_model(self, table: Any, **defaults: Any) -> _core.Model:
        seed, options, rounds, real_rewards = self._request
        # The rows of a pool are of two classes: those that pay, and the others.
        classes = [0, 1] if self._pool else self.actions
        model = _models.new_model(
            _models.POLICY_TOOL,
            self.method,
            seed,
            options | defaults,
            classes,
            table,
            (),
            rounds,
            real_rewards,
        )
        if model.actions() != len(self.actions):
            raise InputError(f"a pool has {model.actions()} actions")
        return model

    def _adopt(self, model: _core.Model) -> _core.Model:
        self._model = model
        by_name = {str(action): action for action in self.actions}
        self._by_number: list[Any] = (
            self.actions if self._pool else [by_name[name] for name in model.classes()]
        )
        return model

    def _rows(self, context: Any) -> tuple[_core.Model, Any]:
        model = self._model
        if isinstance(context, Mapping | pd.Series):
            context = pd.DataFrame([dict(context)])
        elif not isinstance(context, pd.DataFrame) and not sparse.issparse(context):
            context = np.atleast_2d(context)
            if model and _models.is_plain_row(context, _models.plain_shape(model)):
                return model, context
        table = _models.checked(context, model)
        if model is None:
            # Zeros, so that nothing is fitted to the first context.
            zeros = np.zeros(table.shape)
            if isinstance(table, pd.DataFrame):
                if len(table.select_dtypes(["number", "bool"]).columns) < table.shape[1]:
                    raise InputError("for columns that are not numbers, give the policy `contexts`")
                zeros = pd.DataFrame(zeros, columns=table.columns)
            model = self._adopt(self._new_model(zeros, scale="none"))
        return model, _models.rows_for(model, table)
