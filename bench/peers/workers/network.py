"""Steps of a 784-200-10 network in eager PyTorch: network sgd|bflo all|non-zero ARRAYS.

ReLU units and a softmax, gradients by hand, and every large operation in place. A layer's bias is
the weight of a last input that is always 1.
"""

import sys

import torch
from torch import Tensor

from .common import cpu_seconds, emit, load_arrays
from .torch_setup import set_up_torch

HIDDEN, CLASSES, RATE = 200, 10, 0.003


class PointLayer:
    def __init__(self, inputs: int, outputs: int) -> None:
        self.mean = torch.randn(inputs + 1, outputs) * 0.05

    def forward(self, x: Tensor, out: Tensor) -> None:
        torch.mv(self.mean.T, x, out=out)

    def backward(self, delta: Tensor) -> Tensor:
        return self.mean @ delta

    def update(self, x: Tensor, delta: Tensor) -> None:
        self.mean.addr_(x, delta, alpha=-RATE)


class FlowLayer(PointLayer):
    """The diagonal belief flow. The drawn weights are mean + offset."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.spread = torch.full_like(self.mean, 0.01)
        self.scratch = [torch.empty_like(self.mean) for _ in range(4)]
        self.one = torch.ones(())

    def forward(self, x: Tensor, out: Tensor) -> None:
        draw, offset, _, _ = self.scratch
        torch.mul(self.spread, draw.normal_(), out=offset)
        super().forward(x, out)
        out.addmv_(offset.T, x)

    def backward(self, delta: Tensor) -> Tensor:
        return super().backward(delta).addmv_(self.scratch[1], delta)

    def update(self, x: Tensor, delta: Tensor) -> None:
        u, e, p, q = self.scratch
        e.addr_(x, delta, alpha=-RATE)
        torch.mul(u, e, out=p)
        torch.addcmul(self.one, u, u, out=q)
        self.spread.square_().mul_(q).addcmul_(p, p, value=0.25).sqrt_()
        self.spread.add_(p, alpha=0.5).div_(q).clamp_min_(1e-8)
        self.mean.add_(e).addcmul_(self.spread, u, value=-1)


class SkippingFlowLayer(FlowLayer):
    """Gathers the rows of non-zero inputs, steps on those alone, and scatters them back."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.means, self.spreads, self.full_scratch = self.mean, self.spread, self.scratch

    def forward(self, x: Tensor, out: Tensor) -> None:
        self.used = x.nonzero().squeeze(1)
        self.x = x[self.used]
        self.mean = self.means.index_select(0, self.used)
        self.spread = self.spreads.index_select(0, self.used)
        self.scratch = [matrix[: len(self.used)] for matrix in self.full_scratch]
        super().forward(self.x, out)

    def update(self, x: Tensor, delta: Tensor) -> None:
        super().update(self.x, delta)
        self.means.index_copy_(0, self.used, self.mean)
        self.spreads.index_copy_(0, self.used, self.spread)


def main(method: str, used_rows: str, arrays: str) -> None:
    rows, labels = load_arrays(arrays)
    steps = len(rows) if method == "sgd" else len(rows) // 10
    images = torch.nn.functional.pad(torch.from_numpy(rows[:steps]), (0, 1), value=1).unbind()
    layer = PointLayer if method == "sgd" else FlowLayer
    first = (SkippingFlowLayer if used_rows == "non-zero" else layer)(rows.shape[1], HIDDEN)
    second = layer(HIDDEN, CLASSES)
    with_bias, scores, targets = (
        torch.ones(HIDDEN + 1),
        torch.empty(CLASSES),
        torch.eye(CLASSES).unbind(),
    )
    hidden = with_bias[:HIDDEN]
    mistakes = 0

    def one_pass() -> None:
        nonlocal mistakes
        for x, label in zip(images, labels[:steps].tolist(), strict=True):
            first.forward(x, hidden)
            hidden.relu_()
            second.forward(with_bias, scores)
            mistakes += scores.argmax().item() != label
            delta = scores.softmax(0).sub_(targets[label])
            hidden_delta = second.backward(delta)[:HIDDEN].mul_(hidden.sign())
            second.update(with_bias, delta)
            first.update(x, hidden_delta)

    emit(cpu_seconds(one_pass) / steps, online_error=mistakes / steps)


if __name__ == "__main__":
    set_up_torch()
    with torch.inference_mode():
        main(*sys.argv[1:])
