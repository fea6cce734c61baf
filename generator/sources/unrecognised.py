"""A file among the executions that no source knows. It yields no record, only what the file seems to be."""

from collections.abc import Iterable

import msgspec

from generator.reading.json_fields import first_fields
from generator.reading.json_records import read_json
from generator.reading.problems import Unreadable
from generator.reading.scan import Scan
from generator.sources.source import Format, Source
from generator.wording import excerpt, listing

_OR_IGNORE = "or list the file under `ignore` in site.toml"
_KNOWN_BY_FIELDS = {
    ("continuation_token",): f"It is the log of an Airflow task. Let `pull` store logs with their tasks, {_OR_IGNORE}.",
    ("detail",): "It is a server's refusal, saved in place of the data. Download the file again.",
    ("_invocation_id",): f"It is dbt's graph_summary.json, which tells of no run. Remove it, {_OR_IGNORE}.",
    ("semantic_models",): f"It is dbt's semantic_manifest.json, which tells of no run. Remove it, {_OR_IGNORE}.",
    ("data", "info"): f"It is dbt's own log. Store run_results.json in its place, {_OR_IGNORE}.",
    ("ondate", "data"): "It is a daily report or a corrections log. Move it to the right folder.",
}
_ANY_RECORD = msgspec.json.Decoder(msgspec.Raw)


def _explain(scan: Scan) -> Iterable[object]:
    # Broken JSON is named as such, and an empty list is a day without runs.
    if not sum(1 for _ in read_json(scan, _ANY_RECORD, bool, is_flat=True)):
        return ()
    fields = first_fields(scan)
    for marks, explanation in _KNOWN_BY_FIELDS.items():
        if set(fields).issuperset(marks):
            raise Unreadable(explanation)
    found = f"has the fields {listing([excerpt(name, 30) for name in fields], 6)}" if fields else "has no fields"
    raise Unreadable(
        f"Its first record {found}, and so is not one of dbt, Airflow, OpenLineage or LOC. If it is a table of runs, "
        "name its columns under [[tables]] in site.toml. If it is a LOC reply saved with encapsulation off, turn that "
        f"on, or save the full result. Otherwise move it to the right folder, {_OR_IGNORE}."
    )


SOURCE = Source([Format("executions", _explain)])
