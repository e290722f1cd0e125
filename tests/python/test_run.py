"""beliefbench.run and its reports."""

import os
import re
import signal
import threading
import time

import beliefbench
import numpy as np
import pytest
from programs import ROOT, RUNNERS, load, report_of, stable
from scipy import sparse
from test_estimators import customers, points

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("tool", RUNNERS)
def test_a_study_gives_the_command_lines_report(tool):
    report = beliefbench.run(tool, data="breast-cancer", seeds=2, limit=150, json="saved.json")
    expected = report_of(tool, "--data", "breast-cancer", "--seeds", 2, "--limit", 150)
    assert stable(dict(report)) == stable(expected) == stable(load("saved.json"))
    assert len(report.to_frame()) == 2 * len(expected["results"])
    assert beliefbench.Report.load("saved.json") == report


def test_a_report_shows_as_a_frame_a_table_and_a_page():
    report = beliefbench.run("beliefflow-lr", method="sgd", learning_rate=[0.1, 1], bias=False)
    frame = report.to_frame().query("method == 'sgd'")
    assert frame["learning_rate"].tolist() == [0.1] * 3 + [1] * 3
    assert frame["test_error"][:3].mean() == pytest.approx(
        report["results"][0]["metrics"]["test_error"]["mean"]
    )
    assert "majority" in repr(report)
    assert "<table" in report._repr_html_()
    assert "image/svg" in report._repr_html_()


def test_data_in_memory_is_read_as_its_file_is():
    def errors(**data):
        report = beliefbench.run("beliefflow-lr", method="sgd", **data)
        return report.to_frame()["online_log_loss"].tolist()

    x, y = points()
    x = (x - x.mean(axis=0)).astype(np.float32)
    np.savez("rows.npz", X=x, y=y)
    expected = errors(data="rows.npz")
    assert errors(data=(x, y)) == errors(data=(sparse.coo_array(x), list(y))) == expected
    assert errors(data=x, label=y) == expected
    frame, y = customers()
    frame.assign(sold=y).to_csv("rows.csv", index=False)
    expected = errors(data="rows.csv", test="rows.csv", label="sold")
    assert errors(data=(frame, y), test=(frame, y)) == expected
    assert errors(data=frame.assign(sold=y), test="rows.csv", label="sold") == expected


def test_a_python_object_sees_the_stream_that_a_built_in_method_sees():
    class Counter:
        def __init__(self):
            self.counts = {False: 1, True: 1}

        def predict_proba_one(self, x):
            return self.counts

        def learn_one(self, x, y):
            self.counts[y] += 1

    class Broken(Counter):
        def learn_one(self, x, y):
            raise KeyError("no such thing")

    with pytest.warns(UserWarning, match="no such thing"):
        report = beliefbench.run("beliefflow-lr", method=[Counter(), {"bad": Broken()}], threads=2)
    runs = report.to_frame().set_index("method")
    for metric in ("online_log_loss", "test_log_loss"):
        assert runs[metric]["Counter"].tolist() == pytest.approx(runs[metric]["majority"].tolist())
    assert set(runs["status"]["bad"]) == {"failed"}


def test_the_manuals_examples_run():
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
        exec(block, names)
    runs = beliefbench.run("beliefflow-lr", method=names["mine"], seeds=1).to_frame()
    assert runs.set_index("method")["test_error"][["LogisticRegression", "hinge"]].max() < 0.15


@pytest.mark.parametrize(
    ("cause", "tool", "options"),
    [
        ("unknown tool", "beliefflow", {}),
        ("did you mean 'seeds'", "beliefflow-lr", {"seedz": 1}),
        ("at least 1", "beliefflow-lr", {"seeds": 0}),
        ("no file", "beliefflow-lr", {"data": "absent.csv"}),
        ("a pair", "beliefflow-lr", {"data": np.zeros((3, 2))}),
        ("2 values for 3 rows", "beliefflow-lr", {"data": (np.zeros((3, 2)), [0, 1])}),
        ("learn_one or partial_fit", "beliefflow-lr", {"method": 3}),
    ],
)
def test_bad_input_raises(cause, tool, options):
    with pytest.raises(beliefbench.InputError, match=cause):
        beliefbench.run(tool, **options)


@pytest.mark.parametrize("call", ["run", "fit"])
def test_ctrl_c_stops_a_long_call(call):
    # Each would take many minutes. The timer's thread needs the interpreter's lock to act.
    x, y = points(2_000_000 if call == "fit" else 2)
    options = {"hidden": "1000x1000", "learning_rate": 0.01}
    model = beliefbench.Classifier("bflo", **options)
    calls = {
        "run": lambda: beliefbench.run(
            "beliefflow-mlp", method="bflo", seeds=1000, threads=1, **options
        ),
        "fit": lambda: model.partial_fit(x, y),
    }
    threads = threading.active_count()
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        calls[call]()
    deadline = time.monotonic() + 60
    while threading.active_count() > threads:
        assert time.monotonic() < deadline, "the study goes on"
        time.sleep(0.05)
