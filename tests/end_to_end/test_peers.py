"""The peers script's stored results. Measuring needs the peers, so no test does it."""

from programs import FIXTURES, ROOT, refusal, run, save

SCRIPT = ROOT / "bench" / "compare-peers"


def test_saved_results_show_as_a_table_that_marks_a_missed_aim():
    rows = run(SCRIPT, "--show", FIXTURES / "peers-1.json").stdout.splitlines()[2:]
    assert rows == [
        "| a pass | a peer | 200 ms | 500 ms | **2.5** | ≥ 3, missed | 10 / 40 | 25.0 / 26.0 |",
        "| a start |  | 10 ms |  |  | ≤ 20 ms |  |  |",
    ]
    assert "schema 1" in refusal(SCRIPT, "--show", save("later.json", {"schema": 2}))
