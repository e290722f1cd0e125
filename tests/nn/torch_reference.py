"""Prints torch_reference.txt: BiMPM's features, gradient and Fisher diagonal by PyTorch's autograd.

From the project's root, with PyTorch installed:
    PYTHONPATH=bench python tests/nn/torch_reference.py > tests/nn/torch_reference.txt
The inputs are those of the PyTorch test in encoders_test.cpp.
"""

import textwrap

import torch
from peers.workers import bimpm


def wave(count, scale, phase):
    index = torch.arange(count)
    return (scale * torch.sin((index * index % 10007).double() + phase)).float().double()


def blocks(model, part):
    """`part` of each parameter, in the order and layout of our flat weight vector."""

    def lstms(*layers):
        for layer in layers:
            yield from (part(layer.weight_ih_l0).T, part(layer.bias_ih_l0))
            yield part(layer.weight_hh_l0).T

    yield part(model.alphabet.weight)
    yield from lstms(model.character_encoder, *model.context)
    yield part(model.perspectives).mT
    yield from lstms(*model.aggregation)
    yield from (part(model.dense.weight).T, part(model.dense.bias))


def flat(model, part):
    padded = (
        torch.nn.functional.pad(block.flatten(), (0, -block.numel() % 16))
        for block in blocks(model, part)
    )
    return torch.cat(list(padded))


def main():
    torch.set_default_dtype(torch.float64)
    bimpm.WIDTH = 7
    model = bimpm.Bimpm(["a", "cat", "sat", "extraordinarily", "on", "naïve", "?", "mat"]).eval()
    model.vectors = wave(56, 1, 1).view(8, 7)
    for parameter in model.parameters():
        parameter.data.zero_()  # PyTorch's second LSTM bias stays 0.
    weights = wave(len(flat(model, torch.Tensor.detach)), 0.15, 0.5)
    for block in blocks(model, torch.Tensor.detach):
        block.copy_(weights[: block.numel()].view(block.shape))
        weights = weights[block.numel() + -block.numel() % 16 :]

    pairs = [([0, 1, 2, 4, 0, 7], [3, 5, 1, 6], 0), ([5], [7, 2, 3], 0)]
    features = model.features(bimpm.Batch.of(pairs))
    gradients = []
    for own, factors in zip(features, wave(400, 1, 2).view(2, 200), strict=True):
        model.zero_grad()
        (own @ factors).backward(retain_graph=True)
        gradients.append(flat(model, lambda parameter: parameter.grad))

    numbers = features.flatten().tolist()
    signs = wave(2000, 1, 3)
    for total in (sum(gradients), sum(gradient**2 for gradient in gradients)):
        numbers += [float(stretch @ signs[: len(stretch)]) for stretch in total.split(2000)]
    print(textwrap.fill(" ".join(f"{number:.7g}" for number in numbers), 100))


if __name__ == "__main__":
    main()
