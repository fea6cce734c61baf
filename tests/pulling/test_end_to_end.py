from benchmarks import workload
from tests.commands import assert_holds, run
from tests.pulling.served_workload import pull_workload, read_json


def test_a_pulled_workload_builds_to_the_expected_figures(tmp_path):
    source, content, site = tmp_path / "workload", tmp_path / "content", tmp_path / "site"
    workload.main(source, "tiny", "1")
    expected = read_json(source / "expected.json")
    del expected["executions"]  # Neither vendor holds these.
    first, last = expected["period"]["first"], expected["period"]["last"]

    pull_workload(source, content)
    run("build", content, "--from", first, "--to", last, "--as-of", last, "--out", site)

    assert_holds(read_json(site / f"{first}-to-{last}" / "summary.json"), expected)
    assert not (content / "superseded").exists()
