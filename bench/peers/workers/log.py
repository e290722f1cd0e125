"""Writes one made-up bandit log in two forms: log.py ROUNDS TABLE CB_ADF."""

import sys
from pathlib import Path

import numpy as np

FEATURES, ACTIONS, CHUNK = 20, 5, 10_000


def main(rounds: int, table_path: Path, text_path: Path) -> None:
    """Clicks are logistic in the context. The logging policy is a softmax with other weights."""
    random = np.random.default_rng(0)
    click_weights, logging_weights = random.normal(size=(2, FEATURES, ACTIONS)) / FEATURES**0.5
    names = [f"x{j}" for j in range(FEATURES)]
    cells = ",".join(["%.4f"] * FEATURES)
    shared = "shared |s bias " + " ".join(f"{name}:%.4f" for name in names)
    with table_path.open("w") as table, text_path.open("w") as text:
        print("action,reward,propensity", *names, sep=",", file=table)
        for _ in range(rounds // CHUNK):
            contexts = random.normal(size=(CHUNK, FEATURES))
            odds = np.exp(0.7 * contexts @ logging_weights)
            chances = odds / odds.sum(axis=1, keepdims=True)
            actions = (chances.cumsum(axis=1)[:, :-1] < random.random((CHUNK, 1))).sum(axis=1)
            taken = np.arange(CHUNK), actions
            clicks = random.logistic(size=CHUNK) < (2 * contexts @ click_weights - 1)[taken]
            columns = actions, clicks.astype(int), chances[taken].round(6), contexts
            for action, click, chance, row in zip(*(one.tolist() for one in columns), strict=True):
                table.write(f"{action},{click},{chance},{cells % tuple(row)}\n")
                lines = [f"|a arm{arm}" for arm in range(ACTIONS)]
                lines[action] = f"0:{-click}:{chance} {lines[action]}"
                text.write("\n".join([shared % tuple(row), *lines, "\n"]))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]))
