"""BiMPM (Wang, Hamza and Florian 2017) in PyTorch: bimpm inference|training|fisher PAIRS.csv.

The sizes are ours. A batch of B pairs is 2B padded sentences, the first ones and then the second
ones. The backward LSTMs read each sentence reversed within its own length, which is much faster
than packed sequences, and both directions are matched in one batch.
"""

import csv
import sys
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .common import cpu_seconds, emit
from .torch_setup import set_up_torch

WIDTH, LETTERS, SPELLING, STATE, PERSPECTIVES, BATCH = 100, 10, 50, 100, 20, 60
Pair = tuple[list[int], list[int], int]


@dataclass
class Batch:
    words: Tensor  # sentences x time
    lengths: Tensor
    labels: Tensor

    @staticmethod
    def of(pairs: list[Pair]) -> "Batch":
        sentences = [pair[0] for pair in pairs] + [pair[1] for pair in pairs]
        longest = max(map(len, sentences))
        padded = [sentence + [0] * (longest - len(sentence)) for sentence in sentences]
        lengths = list(map(len, sentences))
        return Batch(*map(torch.tensor, (padded, lengths, [pair[2] for pair in pairs])))


def reciprocal_length(squared: Tensor) -> Tensor:
    return torch.rsqrt(squared.clamp(min=1e-6))


def swap_sentences(x: Tensor) -> Tensor:
    """Each sentence's partner, for direction x sentences x ..."""
    return x.roll(x.shape[1] // 2, 1)


def weigh(x: Tensor, squares: Tensor) -> Tensor:
    """Sums over the state under each perspective: direction x sentences x time x perspectives."""
    return torch.bmm(x.flatten(1, 2), squares).unflatten(1, x.shape[1:3])


def max_pooled(states: Tensor, scales: Tensor, squares: Tensor, padding: Tensor) -> Tensor:
    """Every word against every word of the partner. One product serves both sentences."""
    first, second = states.chunk(2, 1)
    weighted = first.unsqueeze(3) * squares.mT[:, None, None]
    dots = (weighted.flatten(2, 3) @ second.mT).unflatten(2, (-1, PERSPECTIVES))
    first_scales, second_scales = scales.chunk(2, 1)
    cosines = dots * (first_scales.unsqueeze(4) * second_scales.mT.unsqueeze(2))
    first_padding, second_padding = padding.chunk(2)
    over_second = (cosines + second_padding[:, None, None]).max(4).values
    over_first = (cosines + first_padding[:, :, None, None]).max(2).values
    return torch.cat([over_second, over_first.mT], 1)


def match(states: Tensor, lengths: Tensor, present: Tensor, perspectives: Tensor) -> Tensor:
    """The four strategies, for direction x sentences x time x state."""
    squares = perspectives.square()
    own_scales = reciprocal_length(weigh(states.square(), squares)).split(PERSPECTIVES, 3)
    squares = squares.split(PERSPECTIVES, 2)
    padding = torch.where(present, 0.0, -4.0)
    partners = swap_sentences(states)

    def cosines(strategy: int, others: Tensor) -> Tensor:
        other_scales = reciprocal_length(weigh(others.square(), squares[strategy]))
        return weigh(states * others, squares[strategy]) * own_scales[strategy] * other_scales

    def partner_words(positions: Tensor) -> Tensor:
        starts = torch.arange(2 * len(lengths)).view(2, -1, 1) * states.shape[2]
        chosen = partners.reshape(-1, STATE).index_select(0, (starts + positions).flatten())
        return chosen.view(2, len(lengths), -1, STATE)

    units = states * reciprocal_length(states.square().sum(3, keepdim=True))
    attention = units[:, : len(lengths) // 2] @ units[:, len(lengths) // 2 :].mT
    attention = torch.cat([attention, attention.mT], 1)
    partner_present = swap_sentences(present[None]).unsqueeze(2)
    closest = attention.detach().masked_fill(~partner_present, -2).argmax(3)
    strategies = [
        cosines(0, partner_words(swap_sentences(lengths[None, :, None]) - 1)),
        max_pooled(states, own_scales[1], squares[1], padding),
        cosines(2, (attention * partner_present) @ partners),
        cosines(3, partner_words(closest)),
    ]
    return torch.cat(strategies, 3)


class Bimpm(nn.Module):  # type: ignore[misc]
    def __init__(self, words: list[str]) -> None:
        super().__init__()
        # The values of the frozen vectors do not change the time.
        self.vectors = torch.randn(len(words), WIDTH) * 0.4
        codes = [
            [min(ord(letter), 127) for letter in word[:LETTERS].ljust(LETTERS)] for word in words
        ]
        self.letters = torch.tensor(codes)
        self.last_letters = torch.tensor([min(len(word), LETTERS) - 1 for word in words])
        self.alphabet = nn.Embedding(128, 20)
        self.character_encoder = nn.LSTM(20, SPELLING, batch_first=True)
        self.context = nn.ModuleList(
            nn.LSTM(WIDTH + SPELLING, STATE, batch_first=True) for _ in range(2)
        )
        self.perspectives = nn.Parameter(torch.randn(2, STATE, 4 * PERSPECTIVES) * 0.02**0.5)
        self.aggregation = nn.ModuleList(
            nn.LSTM(8 * PERSPECTIVES, STATE, batch_first=True) for _ in range(2)
        )
        self.dense = nn.Linear(4 * STATE, 2 * STATE)
        self.head = nn.Linear(2 * STATE, 2)
        self.dropout = nn.Dropout(0.1)

    def embed(self, words: Tensor) -> Tensor:
        states, _ = self.character_encoder(self.alphabet(self.letters[words]))
        return torch.cat(
            [self.vectors[words], states[torch.arange(len(words)), self.last_letters[words]]], 1
        )

    def features(self, batch: Batch, embedded: Tensor | None = None) -> Tensor:
        """`embedded` has every word's input, while the weights are frozen."""
        count, longest = batch.words.shape
        time, last = torch.arange(longest), batch.lengths.unsqueeze(1) - 1
        starts = torch.arange(count).unsqueeze(1) * longest
        present = time <= last
        mirror, finals = (
            (starts + torch.where(present, last - time, time)).flatten(),
            (starts + last).flatten(),
        )

        def reverse(x: Tensor) -> Tensor:
            return x.reshape(count * longest, -1).index_select(0, mirror).view_as(x)

        def both_ways(lstms: nn.ModuleList, x: Tensor) -> list[Tensor]:
            x = self.dropout(x)
            return [lstms[0](x)[0], lstms[1](reverse(x))[0]]

        places = batch.words
        if embedded is None:
            distinct, places = batch.words.unique(return_inverse=True)
            embedded = self.embed(distinct)
        states = self.dropout(
            torch.stack(both_ways(self.context, functional.embedding(places, embedded)))
        )
        forward, backward = match(states, batch.lengths, present, self.perspectives)
        summaries = both_ways(self.aggregation, torch.cat([forward, reverse(backward)], 2))
        ends = torch.cat([x.reshape(-1, STATE).index_select(0, finals) for x in summaries], 1)
        return self.dense(self.dropout(torch.cat(ends.chunk(2), 1))).tanh()

    def loss(self, batch: Batch) -> Tensor:
        return functional.cross_entropy(self.head(self.dropout(self.features(batch))), batch.labels)


def read_pairs(path: str) -> tuple[list[Pair], list[str]]:
    numbers: dict[str, int] = {}

    def number(sentence: str) -> list[int]:
        return [numbers.setdefault(word, len(numbers)) for word in sentence.split()]

    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [(number(a), number(b), int(label == "1")) for label, a, b in rows], list(numbers)


def sorted_batches(pairs: list[Pair]) -> list[Batch]:
    ordered = sorted(pairs, key=lambda pair: max(len(pair[0]), len(pair[1])))
    return [Batch.of(ordered[first : first + BATCH]) for first in range(0, len(ordered), BATCH)]


def infer(model: Bimpm, batches: list[Batch]) -> None:
    with torch.inference_mode():
        embedded = model.embed(torch.arange(len(model.vectors)))
        for batch in batches:
            model.features(batch, embedded)


def train(model: Bimpm, batches: list[Batch], optimiser: torch.optim.Optimizer) -> None:
    for batch in batches:
        optimiser.zero_grad()
        model.loss(batch).backward()
        optimiser.step()


def fisher(model: Bimpm, batches: list[Batch]) -> None:
    weights = list(model.parameters())
    sums = [torch.zeros_like(weight) for weight in weights]
    for batch in batches:
        gradients = torch.autograd.grad(model.loss(batch), weights)
        torch._foreach_addcmul_(sums, gradients, gradients)


def main(work: str, path: str) -> None:
    pairs, words = read_pairs(path)
    model = Bimpm(words).train(work == "training")
    if work == "fisher":
        pairs = pairs[: len(pairs) // 8]
    batches = [Batch.of([pair]) for pair in pairs] if work == "fisher" else sorted_batches(pairs)
    optimiser = torch.optim.Adam(model.parameters(), fused=True) if work == "training" else None

    def run(some: list[Batch]) -> None:
        if optimiser:
            train(model, some, optimiser)
        else:
            (infer if work == "inference" else fisher)(model, some)

    # oneDNN compiles a kernel for each new shape, which a long run would do only once.
    run(list({batch.words.shape: batch for batch in batches}.values()))
    emit(cpu_seconds(lambda: run(batches)) / len(pairs))


if __name__ == "__main__":
    set_up_torch()
    main(*sys.argv[1:])
