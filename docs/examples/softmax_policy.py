"""A softmax policy on a linear model of the reward, with no library.

It answers with probabilities, so it also learns from logs and from late feedback.

bll-bandit --external 'python3 softmax_policy.py 0.1' --external-name softmax
"""

import math
import sys
from collections import defaultdict

Row = dict[str, float]


def rows_of(text: str, arms: int, pool: bool) -> list[Row]:
    """A row for each action. Arms share one context, and get their own copies of its features."""
    rows = [
        {"bias": 1.0} | {index: float(value) for index, value in (word.split(":") for word in part)}
        for part in map(str.split, text.split("|"))
    ]
    if pool:
        return rows
    return [{f"{arm} {index}": value for index, value in rows[0].items()} for arm in range(arms)]


def main(temperature: float) -> None:
    start = dict(word.split("=") for word in sys.stdin.readline().split()[1:])
    arms, pool = int(start["actions"]), start["task"] == "pool"
    weights: defaultdict[str, float] = defaultdict(float)

    def score(row: Row) -> float:
        return sum(weights[index] * value for index, value in row.items())

    for line in sys.stdin:
        verb, *words = line.split()
        if verb == "learn":
            action, reward, _probability, *words = words
            row = rows_of(" ".join(words), arms, pool)[int(action)]
            step = 0.3 * (float(reward) - score(row)) / sum(value**2 for value in row.values())
            for index, value in row.items():
                weights[index] += step * value
        elif verb in ("choose", "test"):
            scores = [score(row) for row in rows_of(" ".join(words), arms, pool)]
            if verb == "choose":
                odds = [math.exp((one - max(scores)) / temperature) for one in scores]
                print(*(one / sum(odds) for one in odds), flush=True)
            elif len(scores) == 1:
                print(int(scores[0] > 0.5), flush=True)
            else:
                print(scores.index(max(scores)), flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]))
