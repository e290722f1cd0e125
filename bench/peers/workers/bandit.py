"""Marginalize with an MLP encoder and UCB, in PyTorch and NumPy: bandit OPTIONS ARRAYS.

OPTIONS is the JSON of our run's resolved options. As in ours, a phase's features come in one
batch, and the per-example Fisher diagonal comes from squared inputs and deltas.
"""

import itertools
import json
import math
import sys
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .common import Array, cpu_seconds, emit, load_arrays
from .torch_setup import set_up_torch

TARGET = 3.0
ADAM = {
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "weight_decay": 0,
    "amsgrad": False,
    "maximize": False,
}


class LastLayer:
    """A Gaussian for each arm, in double precision."""

    def __init__(self, arms: int, width: int, options: dict[str, Any]) -> None:
        self.precision = options["prior-precision"] * np.eye(width)
        self.noise, self.alpha = options["noise-variance"], options["alpha"]
        self.means = np.zeros((arms, width))
        self.covariances = np.zeros((arms, width, width))

    def refit(self, features: Array, arms: Array, signs: Array) -> None:
        for arm in range(len(self.means)):
            pulled = arms == arm
            x = features[pulled].astype(np.float64)
            self.covariances[arm] = np.linalg.inv(self.precision + x.T @ x / self.noise)
            self.means[arm] = self.covariances[arm] @ (signs[pulled] @ x) * (TARGET / self.noise)

    def play(self, features: Array, labels: Array) -> list[int]:
        stacked = self.covariances.reshape(-1, features.shape[1])
        pulls = []
        for f, label in zip(features.astype(np.float64), labels.tolist(), strict=True):
            spreads = (stacked @ f).reshape(self.means.shape)
            scores, variances = self.means @ f, spreads @ f
            arm = int((scores + self.alpha * np.sqrt(variances)).argmax())
            gain = spreads[arm] / (self.noise + variances[arm])
            self.means[arm] += gain * ((TARGET if arm == label else -TARGET) - scores[arm])
            self.covariances[arm] -= gain[:, None] * spreads[arm]
            pulls.append(arm)
        return pulls


class Encoder:
    """ReLU layers, then a tanh one, with gradients by hand. All weights are views of one vector."""

    def __init__(self, sizes: list[int]) -> None:
        self.shapes = [(inputs + 1, outputs) for inputs, outputs in itertools.pairwise(sizes)]
        self.weights = torch.cat(
            [(torch.rand(n * m) * 2 - 1) / math.sqrt(n - 1) for n, m in self.shapes]
        )
        self.layers = self.views(self.weights)
        self.gradient = torch.empty_like(self.weights)
        self.layer_gradients = self.views(self.gradient)

    def views(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        parts = flat.split([n * m for n, m in self.shapes])
        matrices = [part.view(shape) for part, shape in zip(parts, self.shapes, strict=True)]
        return [(matrix[:-1], matrix[-1]) for matrix in matrices]

    def forward(self, x: Tensor) -> Tensor:
        """The features, with a constant 1."""
        self.activations = [x]
        for depth, (matrix, bias) in enumerate(self.layers, 1):
            x = torch.addmm(bias, x, matrix)
            self.activations.append(x.tanh_() if depth == len(self.layers) else x.relu_())
        return functional.pad(x, (0, 1), value=1)

    def backward(self, d_features: Tensor, squared: bool = False) -> Tensor:
        """The sum of the examples' gradients, or of their squares."""
        delta = d_features[:, :-1] * (1 - self.activations[-1].square())
        for depth in reversed(range(len(self.layers))):
            x = self.activations[depth]
            inputs, deltas = (x.square(), delta.square()) if squared else (x, delta)
            torch.mm(inputs.T, deltas, out=self.layer_gradients[depth][0])
            torch.sum(deltas, 0, out=self.layer_gradients[depth][1])
            if depth > 0:
                delta = (delta @ self.layers[depth][0].T).mul_(x.sign())
        return self.gradient


def marginal_slope(f: Tensor, means: Tensor, spreads: Tensor, signs: Tensor) -> Tensor:
    """Of the reflected expected log-likelihood, by the features. `spreads` is S f."""
    m = signs * (means * f).sum(1)
    k = torch.rsqrt(1 + math.pi / 8 * (spreads * f).sum(1))
    a = m.abs()
    w = torch.exp(-k * a)
    g = w / (1 + w) + (1 - k) * w / 2
    by_mean = torch.where(m >= 0, k * g, 1 - k * g) * signs
    by_variance = -math.pi / 8 * k**3 * (a * g + w / 2)
    return by_mean[:, None] * means + by_variance[:, None] * spreads


class Marginalize:
    def __init__(self, rows: Array, labels: Array, options: dict[str, Any]) -> None:
        self.rows, self.labels, self.options = torch.from_numpy(rows), labels, options
        sizes = [rows.shape[1], *map(int, options["hidden"].split("x"))]
        self.encoder = Encoder(sizes)
        self.last_layer = LastLayer(labels.max() + 1, sizes[-1] + 1, options)
        self.arms = np.zeros(len(labels), np.int64)
        self.signs = np.zeros(len(labels), np.float32)

    def run(self) -> None:
        phase = self.options["retrain-every"]
        for start in range(0, len(self.labels), phase):
            oldest, end = max(0, start - self.options["buffer"]), start + phase
            chunks = self.rows[oldest:end].split(2048)
            features = torch.cat([self.encoder.forward(chunk) for chunk in chunks]).numpy()
            self.last_layer.refit(
                features[: start - oldest], self.arms[oldest:start], self.signs[oldest:start]
            )
            fisher = self.fisher(oldest, start)
            self.arms[start:end] = self.last_layer.play(
                features[start - oldest :], self.labels[start:end]
            )
            self.signs[start:end] = np.where(self.arms[start:end] == self.labels[start:end], 1, -1)
            if end <= len(self.labels):
                self.retrain(start, end, fisher * (self.options["penalty"] * start / phase))

    def pulls(self, rounds: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.encoder.forward(self.rows.index_select(0, rounds))
        return features, torch.from_numpy(self.arms)[rounds], torch.from_numpy(self.signs)[rounds]

    def fisher(self, oldest: int, end: int) -> Tensor:
        rounds = oldest + torch.randperm(end - oldest)[: self.options["fisher-examples"]]
        f, arms, signs = self.pulls(rounds)
        means = torch.from_numpy(self.last_layer.means).float()[arms]
        slopes = signs * torch.sigmoid(-signs * (means * f).sum(1))
        return self.encoder.backward(slopes[:, None] * means, squared=True) / max(1, len(rounds))

    def retrain(self, start: int, end: int, stiffness: Tensor) -> None:
        steps, size, rate = (
            self.options[name] for name in ("steps", "batch-size", "learning-rate")
        )
        means = torch.from_numpy(self.last_layer.means).float()
        covariances = torch.from_numpy(self.last_layer.covariances).float().flatten(0, 1)
        weights = self.encoder.weights
        anchor = weights.clone()
        moments = [[torch.zeros_like(weights)] for _ in range(2)]
        decks = [torch.randperm(end - start) for _ in range(steps * size // (end - start) + 1)]
        everyone = torch.arange(size)
        for step, rounds in enumerate((start + torch.cat(decks)).split(size)[:steps]):
            f, arms, signs = self.pulls(rounds)
            spreads = (f @ covariances.T).view(size, len(means), -1)[everyone, arms]
            gradient = self.encoder.backward(marginal_slope(f, means[arms], spreads, signs) / -size)
            gradient.addcmul_(stiffness, weights - anchor)
            now = rate * (steps - step) / steps if self.options.get("anneal") else rate
            # The kernel behind torch.optim.Adam, without that class's bookkeeping.
            torch._fused_adam_(
                [weights], [gradient], *moments, [], [torch.tensor(step + 1.0)], lr=now, **ADAM
            )


def main(settings: str, arrays: str) -> None:
    options = json.loads(settings)
    implemented = {
        "explore": "ucb",
        "last-layer": "linear",
        "objective": "reflected",
        "encoder": "mlp",
    }
    if any(options[name] != value for name, value in implemented.items()):
        sys.exit(f"only {implemented} is implemented here")
    bandit = Marginalize(*load_arrays(arrays), options)
    emit(cpu_seconds(bandit.run), regret=float(np.mean(bandit.signs < 0)))


if __name__ == "__main__":
    set_up_torch()
    with torch.inference_mode():
        main(*sys.argv[1:])
