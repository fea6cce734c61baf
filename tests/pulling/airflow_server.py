"""A local server that answers as Airflow 3's API does, or as Airflow 2's."""

import base64
import json
import re
from datetime import datetime, timedelta

from tests.pulling.vendors import Reply, Server

USER, PASSWORD, PAYLOAD = "reader", "air-pass-91c2", "payload-7d1e"


class Airflow(Server):
    def __init__(self, version=3, name="prod"):
        super().__init__()
        self.version = version
        self.slot = {3: "run_after", 2: "execution_date"}[version]
        self.settings = f'[pull.airflow.{name}]\nurl = "{self.url}"\nversion = {version}\n'
        self.login = {"AIRFLOW_USERNAME": USER, "AIRFLOW_PASSWORD": PASSWORD}
        self.dags, self.runs, self.tries, self.logs = {}, [], [], {}
        self.tokens = []
        self.valid = set()
        self.largest_page = 100

    def add_dag(self, name, **fields):
        dag = {"dag_id": name, "is_paused": False, "owners": ["sales"], "timetable_summary": None, "timezone": "UTC"}
        self.dags[name] = dag | {"file_token": PAYLOAD, "params": {"key": PAYLOAD}} | fields

    def add_run(self, dag, name, start, state="success", slot=None, **tasks):
        """Adds a run. Each of `tasks` gives the states of its tries."""
        run = {"dag_id": dag, "dag_run_id": name, "run_type": "manual", self.slot: slot or start}
        self.runs.append(run := run | {"conf": {"key": PAYLOAD}})
        self.start(run, start, state, **(tasks or {"load": [state]}))
        return run

    def start(self, run, start, state, **tasks):
        """Starts a run, or starts it again as clearing does."""
        end = (datetime.fromisoformat(start) + timedelta(minutes=5)).isoformat()
        run |= {"state": state, "start_date": start, "end_date": None if state == "running" else end, "updated_at": end}
        for task, states in tasks.items():
            for each in states:
                self.add_try(run, task, each)

    def add_try(self, run, task, state, map_index=-1):
        where = {"dag_id": run["dag_id"], "dag_run_id": run["dag_run_id"], "task_id": task, "map_index": map_index}
        number = len(_matching(self.tries, where)) + 1
        times = {name: run[name] for name in ("start_date", "end_date")} | {"updated_at": run["start_date"]}
        self.tries.append(where | times | {"try_number": number, "state": state, "rendered_fields": {"sql": PAYLOAD}})

    def answer(self, call):
        if call.path == "/auth/token" and self.version == 3:
            return self._token(json.loads(call.body))
        root = f"/api/v{self.version - 1}/"
        if not call.path.startswith(root):
            return Reply(404)
        basic = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        if call.headers["Authorization"] not in (self.valid if self.version == 3 else {basic}):
            return Reply(401, {"detail": f"Token Expired: {call.headers['Authorization']}"})
        return self._route(call.path.removeprefix(root).split("/"), call)

    def _token(self, login):
        if login != {"username": USER, "password": PASSWORD}:
            return Reply(401, {"detail": f"Invalid credentials: {login['password']}"})
        self.tokens.append(f"air-token-{len(self.tokens)}")
        self.valid.add(f"Bearer {self.tokens[-1]}")
        return Reply(201, {"access_token": self.tokens[-1]})

    def _route(self, path, call):
        match path:
            case ["dags"]:
                wants_all = call.query.get("exclude_stale") == "false"
                return self._page(
                    "dags", [dag for dag in self.dags.values() if wants_all or "is_stale" not in dag], call
                )
            case ["dags", dag, "details"] if dag in self.dags:
                return Reply(body=self.dags[dag] | {"owners": []})
            case ["dags", "~", "dagRuns"]:
                return self._page("dag_runs", self.runs, call)
            case ["dags", dag, "dagRuns", name, *rest]:
                where = {} if dag == "~" else {"dag_id": dag, "dag_run_id": name}
                if runs := _matching(self.runs, where):
                    return self._tasks(_matching(self.tries, where), rest[1:], call) if rest else Reply(body=runs[0])
        return Reply(404 if path[1] != "~" else 200, {"task_instances": [], "total_entries": 0})

    def _tasks(self, tries, path, call):
        match path:
            case []:
                latest = {
                    (each["dag_id"], each["dag_run_id"], each["task_id"], each["map_index"]): each for each in tries
                }
                return self._page("task_instances", list(latest.values()), call)
            case [task, *index, "tries"]:
                found = _matching(tries, {"task_id": task, "map_index": int(index[0]) if index else -1})
                return Reply(body={"task_instances": found, "total_entries": len(found)})
            case [task, "logs", number] if (key := (task, int(call.query["map_index"]), int(number))) in self.logs:
                if self.version == 2:
                    return Reply(body=self.logs[key].encode(), headers={"Content-Type": "text/plain"})
                return Reply(body={"content": self.logs[key]}, headers={"Content-Type": "application/json"})
        return Reply(404)

    def _page(self, field, records, call):
        for name, bound in call.query.items():
            if parts := re.fullmatch(r"(\w+)_(gte|lte)", name):
                records = [each for each in records if _is_within(each[parts[1]], parts[2], bound)]
        if "state" in call.query:
            records = [each for each in records if each["state"] in ("queued", "running")]
        start, size = int(call.query["offset"]), min(int(call.query["limit"]), self.largest_page)
        return Reply(body={field: records[start : start + size], "total_entries": len(records)})


def _matching(records, where):
    return [each for each in records if where.items() <= each.items()]


def _is_within(time, side, bound):
    if time is None:
        return False
    time, bound = datetime.fromisoformat(time), datetime.fromisoformat(bound)
    return time >= bound if side == "gte" else time <= bound
