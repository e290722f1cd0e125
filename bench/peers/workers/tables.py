"""A peer's progressive loss on exported streams: tables vowpal_wabbit|river SETTING STREAM..."""

import sys
import time
from pathlib import Path
from statistics import mean

from .common import emit


def numbered_lines(stream: str) -> list[str]:
    """With classes from 1. Two classes are exported as -1 and 1."""
    lines = Path(stream).read_text().splitlines()
    if not any(line.startswith("-1 ") for line in lines):
        return lines
    return ["1" + line[2:] if line.startswith("-1 ") else "2" + line[1:] for line in lines]


def vowpal_wabbit(setting: str, stream: str) -> float:
    from vowpalwabbit import Workspace

    numbered = Path(f"{stream}.numbered")
    if not numbered.exists():
        numbered.write_text("\n".join(numbered_lines(stream)) + "\n")
    model = Workspace(arg_list=[*setting.split(), "--quiet", "--data", str(numbered)])
    loss: float = model.get_sum_loss() / model.get_weighted_examples()
    model.finish()
    return loss


def river(_: str, stream: str) -> float:
    from river import forest

    rows = []
    for line in numbered_lines(stream):
        label, _, *features = line.split()
        pairs = (feature.partition(":") for feature in features)
        rows.append(({name: float(value or 1) for name, _, value in pairs}, label))
    # The export leaves zeros out, and River would take those for missing values.
    zeros = dict.fromkeys(sorted({name for row, _ in rows for name in row}), 0.0)
    model = forest.ARFClassifier(seed=0)
    mistakes = 0
    for row, label in rows:
        mistakes += model.predict_one(zeros | row) != label
        model.learn_one(zeros | row, label)
    return mistakes / len(rows)


if __name__ == "__main__":
    peer = {"vowpal_wabbit": vowpal_wabbit, "river": river}[sys.argv[1]]
    start = time.process_time()
    loss = mean(peer(sys.argv[2], stream) for stream in sys.argv[3:])
    emit(time.process_time() - start, sys.argv[2], loss=loss)
