"""Taking turns, and the stored results and their table."""

import json
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import Any

from .comparisons import Comparison
from .lab import Sample

SCHEMA = 1
Record = dict[str, Any]


def summary(samples: list[Sample]) -> Record:
    """The median of each figure, and every time."""
    middle = sorted(samples, key=lambda sample: sample.seconds)[len(samples) // 2]
    record = asdict(middle) | {"seconds": median(sample.seconds for sample in samples)}
    if middle.memory_mib:
        record["memory_mib"] = median(sample.memory_mib or 0 for sample in samples)
    record["all_seconds"] = [sample.seconds for sample in samples]
    return {key: value for key, value in record.items() if value}


def measure(comparison: Comparison, repeats: int | None) -> Record:
    sides = {"ours": comparison.ours} | ({"other": comparison.other} if comparison.other else {})
    samples: dict[str, list[Sample]] = {name: [] for name in sides}
    for turn in range(repeats or comparison.repeats):
        # Neither side always goes first.
        for name in sorted(sides, reverse=turn % 2 == 0):
            samples[name].append(sides[name]())
    record: Record = {
        key: value
        for key, value in vars(comparison).items()
        if key in ("name", "work", "against", "least", "most", "most_mib") and value
    }
    record |= {name: summary(taken) for name, taken in samples.items()}
    ours, other = record["ours"], record.get("other", {})
    for figure, ratio in [("seconds", "time_ratio"), ("memory_mib", "memory_ratio")]:
        if figure in ours and figure in other:
            record[ratio] = other[figure] / ours[figure]
    for name, value in ours.get("quality", {}).items():
        if name in other.get("quality", {}) and value > 0:
            record[f"{name}_ratio"] = other["quality"][name] / value
    return record


def is_met(record: Record) -> bool:
    figure = record.get("time_ratio", record["ours"]["seconds"])
    sides = [record[side] for side in ("ours", "other") if side in record]
    memory = max(side.get("memory_mib", 0) for side in sides)
    return bool(
        record.get("least", 0) <= figure <= record.get("most", figure)
        and memory <= record.get("most_mib", memory)
    )


def duration(seconds: float) -> str:
    for unit, size in [("s", 1), ("ms", 1e-3), ("µs", 1e-6)]:
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def table_row(record: Record) -> str:
    ours, other = record["ours"], record.get("other", {})
    aim = ""
    if "least" in record:
        aim = f"≥ {record['least']}"
    elif "most" in record:
        aim = f"≤ {record['most'] if other else duration(record['most'])}"
    shared = [name for name in ours.get("quality", {}) if name in other.get("quality", {})]
    cells = [
        record["work"],
        record.get("against", ""),
        duration(ours["seconds"]),
        duration(other["seconds"]) if other else "",
        f"**{record['time_ratio']:.{3 if record['time_ratio'] < 1000 else 5}g}**" if other else "",
        aim if is_met(record) else f"{aim}, missed",
        f"{ours['memory_mib']:.0f} / {other['memory_mib']:.0f}" if "memory_ratio" in record else "",
        ", ".join(
            f"{100 * ours['quality'][name]:.1f} / {100 * other['quality'][name]:.1f}"
            for name in shared
        ),
    ]
    return f"| {' | '.join(cells)} |"


def table(records: list[Record]) -> str:
    header = "| work | against | ours | theirs | ratio | aim | MiB | error or regret, % |"
    return "\n".join([header, "|---|---|--:|--:|--:|--:|--:|--:|", *map(table_row, records)])


def load(path: Path) -> Record:
    document: Record = json.loads(path.read_text(encoding="utf-8"))
    if document.get("schema") != SCHEMA:
        raise RuntimeError(f"{path} is not a comparison of schema {SCHEMA}")
    return document


def save(path: Path, environment: Record, records: list[Record]) -> None:
    document = {"schema": SCHEMA, "environment": environment, "comparisons": records}
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(path.name + ".partial")
    unfinished.write_text(
        json.dumps(document, indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )
    unfinished.replace(path)
