import pytest

from tests.run_builders import dag_run, lineage, lines


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ({"detail": "Not authenticated"}, "It is a server's refusal"),
        ({"content": [], "continuation_token": None}, "It is the log of an Airflow task"),
        ({"colour": "red", "size": {"dag_id": "a"}}, "has the fields colour and size, and so is not one of"),
        ('{"dag_runs": [{"dag_id": "a", "sta', "cut off"),
    ],
)
def test_a_file_that_no_source_reads_is_named_for_what_it_is(content, stored, said):
    content.write("executions/file.json", stored)
    (problem,) = content.figures()["unreadable"]
    assert said in problem["reason"]


@pytest.mark.parametrize("stored", ["[]", '{"dag_runs": [], "total_entries": 0}'])
def test_an_empty_list_is_no_problem(content, stored):
    content.write("executions/file.json", stored)
    assert content.figures()["unreadable"] == []


@pytest.mark.parametrize("record", [dag_run(), lineage("COMPLETE", "10:00")], ids=["airflow", "openlineage"])
def test_a_torn_first_line_costs_only_itself(content, record):
    content.write("executions/file.jsonl", lines(record)[30:] + lines(record, record))
    figures = content.figures()
    assert (figures["executions"]["complete"], len(figures["unreadable"])) == (1, 1)
