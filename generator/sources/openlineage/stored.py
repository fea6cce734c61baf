"""The fields of an OpenLineage event that are read. All else, such as data sets and SQL, is passed over."""

from typing import Annotated

import msgspec


class _Stored(msgspec.Struct, gc=False):
    pass


class Job(_Stored):
    name: str
    namespace: str | None = None


class _RunId(_Stored, rename="camel"):
    run_id: str


class Parent(_Stored):
    run: _RunId
    job: Job


class _NominalTime(_Stored, rename="camel"):
    nominal_start_time: str | None = None


class _ErrorMessage(_Stored):
    message: str | None = None


class DagRun(_Stored):
    dag_id: str | None = None
    run_id: str | None = None
    run_type: str | None = None
    run_after: str | None = None
    data_interval_end: str | None = None
    start_date: str | None = None


class _TaskInstance(_Stored):
    try_number: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] | None = None
    map_index: Annotated[int, msgspec.Meta(ge=-1, le=1 << 31)] | None = None
    log_url: str | None = None


class _Airflow(_Stored, rename="camel"):
    dag_run: DagRun | None = None
    task_instance: _TaskInstance | None = None


class _AirflowState(_Stored, rename="camel"):
    tasks_state: dict[str, str | None] | None = None


class _DbtRun(_Stored):
    invocation_id: str | None = None


class Facets(_Stored, rename="camel"):
    parent: Parent | None = None
    parent_run: Parent | None = None
    """The name that early producers gave to `parent`."""
    nominal_time: _NominalTime | None = None
    error_message: _ErrorMessage | None = None
    airflow: _Airflow | None = None
    airflow_dag_run: _Airflow | None = None
    airflow_state: _AirflowState | None = None
    dbt_run: _DbtRun | None = msgspec.field(name="dbt_run", default=None)


class _Run(_RunId):
    facets: Facets | None = None


class _JobType(_Stored, rename="camel"):
    job_type: str | None = None
    processing_type: str | None = None


class _JobFacets(_Stored, rename="camel"):
    job_type: _JobType | None = None


class _OwnJob(Job):
    facets: _JobFacets | None = None


class Event(_Stored, rename="camel"):
    event_time: str
    event_type: str | None = None
    run: _Run | None = None
    job: _OwnJob | None = None

    @property
    def type_of_job(self) -> _JobType:
        return self.job.facets.job_type if self.job and self.job.facets and self.job.facets.job_type else _JobType()
