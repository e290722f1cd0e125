"""Logistic regression by plain SGD, for two classes, with no library.

beliefflow-lr --method sgd --learning-rate 0.01 --external 'python3 sgd.py 0.01'
"""

import math
import sys
from collections import defaultdict

BIAS = "bias"


def main(rate: float) -> None:
    weights: defaultdict[str, float] = defaultdict(float)
    row: dict[str, float] = {}
    positive = 0.5
    for line in sys.stdin:
        verb, *words = line.split()
        if verb in ("predict", "test"):
            row = {index: float(value) for index, value in (word.split(":") for word in words)}
            row[BIAS] = 1
            score = sum(weights[index] * value for index, value in row.items())
            positive = (1 + math.tanh(score / 2)) / 2
            print(1 - positive, positive, flush=True)
        elif verb == "learn":
            for index, value in row.items():
                weights[index] += rate * (int(words[0]) - positive) * value


if __name__ == "__main__":
    main(float(sys.argv[1]))
