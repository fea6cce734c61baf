"""Pulling from Airflow's REST API: the DAGs, and then their runs with each task's tries."""

import os
from dataclasses import replace
from functools import partial

from generator.errors import UsageError
from generator.oauth import Token
from generator.pulling.logins import Login, basic_login, bearer_login
from generator.pulling.puller import Puller
from generator.pulling.remotes import Remote
from generator.pulling.session import Failure, Halt, NotFound, Session, parse
from generator.settings import Settings
from generator.settings.pull_tools import Airflow
from generator.sources.airflow.pull.api import DIALECTS, Api
from generator.sources.airflow.pull.dags import pull_dags
from generator.sources.airflow.pull.runs import RunPuller


def remotes(settings: Settings) -> list[Remote]:
    return [
        Remote(
            f"Airflow {name}",
            table.url,
            partial(_read_login, table),
            partial(_pull_airflow, name=name, table=table),
            {"Accept": DIALECTS[table.version].accept},
        )
        for name, table in settings.pull.airflow.items()
    ]


def _pull_airflow(puller: Puller, name: str, table: Airflow) -> None:
    api = Api(puller.session, table.url, DIALECTS[table.version])
    folder = puller.writer.content / "executions" / name
    # Two servers often have the same DAGs and the same run ids, which must not be taken for one run.
    instance = name if len(puller.request.settings.pull.airflow) > 1 else None
    try:
        dags = api.dags()
    except Failure as failure:
        # Going on would take every 404 of a wrong address for a run that was deleted.
        other = " Check version in site.toml too." if isinstance(failure, NotFound) else ""
        raise Halt(f"The list of DAGs could not be had: {failure}{other}") from None
    with puller.attempt(f"executions/{name}/dags.json"):
        pull_dags(puller, api, dags, folder / "dags.json", instance)
    RunPuller(puller, api, folder, instance).pull()


def _read_login(table: Airflow) -> Login:
    variables = f"{table.username_env} and {table.password_env}"
    user, password = os.environ.get(table.username_env), os.environ.get(table.password_env)
    if user and password:
        login = basic_login(variables, user, password)
        if table.version == 2:
            return login
        return replace(login, fetch_token=partial(_fetch_token, user=user, password=password))
    if os.environ.get(table.token_env):
        return bearer_login(table.token_env)
    raise UsageError(f"There is no login. Set both {variables}, or set {table.token_env}.")


def _fetch_token(session: Session, user: str, password: str) -> Token:
    return parse(session.sign_in("auth/token", {"username": user, "password": password}), Token)
