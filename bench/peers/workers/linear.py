"""Logistic regression in memory: linear convert TEXT ARRAYS | sklearn ARRAYS | river ARRAYS."""

import sys
from functools import partial

import numpy as np

from .common import cpu_seconds, emit, load_arrays

RATE = 0.01


def convert(text: str, arrays: str) -> None:
    from sklearn.datasets import load_svmlight_file

    rows, labels = load_svmlight_file(text, dtype=np.float32, zero_based=False)
    dense = rows.toarray()
    if 700 < dense.shape[1] < 784:  # Text cannot show that an image's last pixels are always zero.
        dense = np.pad(dense, [(0, 0), (0, 784 - dense.shape[1])])
    np.savez(arrays, rows=dense, labels=np.unique(labels, return_inverse=True)[1])
    emit(0)


def scikit_learn(arrays: str) -> None:
    """One call for the whole stream, unchecked and unshuffled, in the fastest of four forms."""
    import sklearn
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import SGDClassifier

    sklearn.set_config(assume_finite=True)
    rows, labels = load_arrays(arrays)
    times = {}
    for kind in ("float32", "float64"):
        dense = rows.astype(kind)
        for layout, matrix in [("dense", dense), ("sparse", csr_matrix(dense))]:
            model = SGDClassifier(
                "log_loss", penalty=None, learning_rate="constant", eta0=RATE, shuffle=False
            )
            model.partial_fit(matrix[:100], labels[:100], classes=[0, 1])
            times[f"{layout} {kind}"] = cpu_seconds(partial(model.partial_fit, matrix, labels))
    form = min(times, key=times.__getitem__)
    emit(times[form] / len(labels), form)


def river(arrays: str) -> None:
    from river import linear_model, optim

    rows, labels = load_arrays(arrays)
    examples = [
        ({i: value for i, value in enumerate(row) if value}, label == 1)
        for row, label in zip(rows[:30_000].tolist(), labels[:30_000].tolist(), strict=True)
    ]
    model = linear_model.LogisticRegression(optim.SGD(RATE))
    mistakes = 0

    def one_pass() -> None:
        nonlocal mistakes
        for features, label in examples:
            mistakes += model.predict_one(features) != label
            model.learn_one(features, label)

    emit(cpu_seconds(one_pass) / len(examples), online_error=mistakes / len(examples))


if __name__ == "__main__":
    if sys.argv[1] == "convert":
        convert(*sys.argv[2:])
    else:
        {"sklearn": scikit_learn, "river": river}[sys.argv[1]](sys.argv[2])
