"""Vowpal Wabbit as a bandit policy for the multiclass task. Needs `pip install vowpalwabbit`.

bll-bandit --external 'python3 vw_bandit.py --squarecb' --external-name vw
"""

import random
import sys

from vowpalwabbit import Workspace


def main(options: str) -> None:
    start = dict(word.split("=") for word in sys.stdin.readline().split()[1:])
    arms = range(int(start["actions"]))
    generator = random.Random(int(start["seed"]))
    # A cost is a negated reward. RegCB assumes costs within [0, 1] unless it is told otherwise.
    if "--regcb" in options or "--elim" in options:
        options += " --cb_min_cost -1 --cb_max_cost 0"
    model = Workspace(f"--cb_explore_adf --quadratic sa --quiet {options}")
    for line in sys.stdin:
        verb, *words = line.split()
        if verb in ("choose", "test"):
            context = "shared |s bias " + " ".join(f"f{word}" for word in words)
            example = [context, *(f"|a arm{arm}" for arm in arms)]
            chances = model.predict(example)
            if verb == "choose":
                action = generator.choices(arms, chances)[0]
            else:
                action = chances.index(max(chances))
            print(action, flush=True)
        elif verb == "reward":
            cost = -float(words[0])
            example[1 + action] = f"0:{cost}:{chances[action]} {example[1 + action]}"
            model.learn(example)


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
