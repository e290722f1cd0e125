"""Reports with chosen figures, in the format that the runners write."""

from programs import FIXTURES, load

GROUPS = 32


def made_up_run(error, seed=0, wobble=0.001, seconds=1.0):
    """A run of 3,200 rows whose groups lie by turns `wobble` above and below its error."""
    sums = [100 * (error + wobble * (-1) ** group) for group in range(GROUPS)]
    parts = {"tune_seconds": seconds / 2, "online_seconds": seconds / 2, "test_seconds": 0}
    return {
        "seed": seed,
        "status": "ok",
        "rounds": 100 * GROUPS,
        "metrics": {"online_error": error},
        "groups": [{"counts": [100] * GROUPS, "sums": {"online_error": sums}}],
        "curve": {"online_error": [0.5, error], "round": [100, 100 * GROUPS]},
        "timing": {"cpu_seconds": seconds, "wall_seconds": seconds, **parts},
    }


def made_up_report(errors):
    """From errors[dataset][method], each an error or a whole run."""
    report = load(FIXTURES / "report-1.json")
    report["datasets"] = [{**report["datasets"][0], "name": name} for name in errors]
    report["results"] = [
        {
            "dataset": dataset,
            "method": method,
            "options": {},
            "metrics": {},
            "runs": [figure if isinstance(figure, dict) else made_up_run(figure)],
        }
        for dataset, by_method in errors.items()
        for method, figure in by_method.items()
    ]
    return report


def many_datasets():
    """On 12 data sets `best` always leads, `even` and `odd` trade places, and `worst` is last."""
    errors = {}
    for index in range(12):
        error = 0.1 + 0.01 * index
        even, odd = (1.5, 2) if index % 2 == 0 else (2, 1.5)
        factors = {"odd": odd, "best": 1, "even": even, "worst": 3}
        errors[f"set-{index}"] = {
            method: made_up_run(factor * error, seconds=10**-factor)
            for method, factor in factors.items()
        } | {"majority": 0.9}
    return made_up_report(errors)
