"""Seeded logs whose true rewards are known."""

from pathlib import Path

import numpy as np
from programs import report_of

COLUMNS = ("--action", "action", "--reward", "reward", "--propensity", "propensity")


def write_table(path, header, rows):
    lines = [",".join(header), *(",".join(map(str, row)) for row in rows)]
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def labelled(seed, rows, classes=4, features=5):
    """Gaussian classes that overlap, so that no policy is always right."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    contexts = random.normal(size=(rows, features)) + 1.5 * np.eye(classes, features)[labels]
    return contexts.round(3), labels


class Log:
    """The logging policy favours the first arms, and those whose feature is high."""

    def __init__(self, seed=0, rows=3000):
        self.contexts, self.labels = labelled(seed, rows)
        odds = np.exp(0.5 * self.contexts[:, :4] - 0.4 * np.arange(4))
        chances = odds / odds.sum(axis=1, keepdims=True)
        draws = np.random.default_rng([seed, 1]).random((rows, 1))
        self.actions = (chances.cumsum(axis=1)[:, :-1] < draws).sum(axis=1)
        self.propensities = chances[np.arange(rows), self.actions]
        self.rewards = (self.actions == self.labels).astype(int)

    def rounds(self):
        columns = self.actions, self.rewards, self.propensities, self.contexts
        return zip(*(column.tolist() for column in columns), strict=True)

    def table(self, path="log.csv"):
        header = ["action", "reward", "propensity", *(f"x{j}" for j in range(5))]
        return write_table(path, header, ([a, r, p, *x] for a, r, p, x in self.rounds()))

    def vw_text(self, form, path="log.vw"):
        lines = []
        for action, reward, propensity, context in self.rounds():
            features = " ".join(f"x{j}:{value}" for j, value in enumerate(context))
            if form == "cb":
                lines.append(f"{action + 1}:{-reward}:{propensity} | {features}")
                continue
            lines.append(f"shared |user {features}")
            for arm in range(4):
                lines.append(f"0:{-reward}:{propensity} " * (arm == action) + f"|a arm{arm}")
            lines.append("")
        Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path


def on_log(path, *options, method="linear"):
    columns = () if str(path).endswith(".vw") else COLUMNS
    words = ["--data", path, *columns, "--method", method, "--seeds", 1, "--threads", 1]
    return report_of("bll-bandit", *words, *options)


def read_csv(path):
    return np.genfromtxt(path, delimiter=",", names=True)
