"""Real dbt, Airflow and PostgreSQL, each in a folder of its own and on loopback only."""

import json
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psycopg

HERE = Path(__file__).parent
TOOLS = Path(os.environ.get("LIVE_TOOLS", HERE.parents[1] / ".live")).resolve()
PATIENCE_SECONDS = 900


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def tool_environment(tool, home, **variables):
    """Returns variables that owe nothing to the developer's own Airflow, dbt or proxy settings."""
    path = f"{TOOLS / tool / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8", "DO_NOT_TRACK": "1", **variables}


def wait_until(what, is_so):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, f"Waited {PATIENCE_SECONDS} seconds until {what}"
        time.sleep(0.5)


def finish(command, expect=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False, **options)
    assert done.returncode == expect, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@contextmanager
def running(command, log, **options):
    """Runs a server in a process group of its own, so that its workers end with it."""
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Dbt:
    def __init__(self, folder):
        self.project = Path(shutil.copytree(HERE / "shop", folder / "shop"))
        self.events = folder / "events.jsonl"
        self.environment = tool_environment(
            "dbt",
            folder,
            OPENLINEAGE__TRANSPORT=json.dumps({"type": "file", "log_file_path": str(self.events), "append": True}),
        )

    def shell(self, script, expect=0):
        return finish(["sh", "-c", script], expect, cwd=self.project, env=self.environment)


class Airflow:
    USER = "reader"

    def __init__(self, home):
        self.home, self.port, self.password = home, free_port(), secrets.token_hex(12)
        self.url = f"http://127.0.0.1:{self.port}"
        self.events = home / "events.jsonl"
        self.first_day = datetime.now(UTC).date() - timedelta(2)
        # Half a day away in the DAG's zone, which is nine hours ahead, so that no run falls due during the tests.
        self.schedule = f"30 {(datetime.now(UTC).hour + 9 + 12) % 24} * * *"
        self._admin_password = secrets.token_hex(12)
        self._processes = {}
        shutil.copytree(HERE / "dags", home / "dags")
        (home / "passwords.json").write_text(json.dumps({"admin": self._admin_password, self.USER: self.password}))
        settings = {
            "api__host": "127.0.0.1",
            "api__port": self.port,
            "api__base_url": self.url,
            "api__workers": 1,
            "api__maximum_page_limit": 3,  # So that these few runs fill several pages.
            "api_auth__jwt_secret": secrets.token_hex(64),
            "core__load_examples": False,
            "core__parallelism": 1,  # SQLite takes one writer at a time.
            "core__dags_are_paused_at_creation": False,
            "core__dagbag_import_timeout": PATIENCE_SECONDS,
            "core__execution_api_server_url": f"{self.url}/execution/",
            "core__simple_auth_manager_users": f"admin:admin,{self.USER}:viewer",
            "core__simple_auth_manager_passwords_file": home / "passwords.json",
            "openlineage__execution_timeout": PATIENCE_SECONDS,
            "openlineage__transport": json.dumps({"type": "file", "log_file_path": str(self.events), "append": True}),
            "workers__execution_api_timeout": 120,
        }
        variables = {f"AIRFLOW__{key.upper()}": str(value) for key, value in settings.items()}
        self.environment = tool_environment(
            "airflow",
            home,
            AIRFLOW_HOME=str(home),
            LIVE_FIRST_DAY=str(self.first_day),
            LIVE_SCHEDULE=self.schedule,
            **variables,
        )

    def command(self, *arguments):
        return finish(["airflow", *arguments], env=self.environment)

    @contextmanager
    def serving(self):
        self.command("db", "migrate")
        self.command("dags", "reserialize")
        with self._running("api-server"):
            self.wait_until("the API answers", self._answers)
            yield self

    def scheduling(self):
        return self._running("scheduler", "--skip-serve-logs")

    def call(self, method, path, body=None):
        with httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False) as client:
            login = client.post("/auth/token", json={"username": "admin", "password": self._admin_password})
            headers = {"Authorization": f"Bearer {login.json()['access_token']}", "Accept": "application/json"}
            reply = client.request(method, f"/api/v2/{path}", json=body, headers=headers)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def select(self, query):
        """Asks Airflow's own database, which gives counts that owe nothing to the API or to Tallybook."""
        with closing(sqlite3.connect(f"file:{self.home / 'airflow.db'}?mode=ro", uri=True, timeout=60)) as database:
            return database.execute(query).fetchall()

    def wait_until(self, what, is_so):
        def is_so_and_alive():
            for log, process in self._processes.items():
                assert process.poll() is None, log.read_text()[-5000:]
            return is_so()

        wait_until(what, is_so_and_alive)

    @contextmanager
    def _running(self, name, *options):
        log = self.home / f"{name}.log"
        with running(["airflow", name, *options], log, env=self.environment) as self._processes[log]:
            yield
        del self._processes[log]

    def _answers(self):
        try:
            return httpx.get(f"{self.url}/api/v2/version", trust_env=False).is_success
        except httpx.TransportError:
            return False


@contextmanager
def postgres():
    """Yields the address of a new server, with a login that may change anything in it."""
    programs = _postgres_programs()
    port, password = free_port(), secrets.token_hex(12)
    # PostgreSQL refuses to run as root, and another user cannot enter pytest's temporary folders.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        if user:
            for path in (folder, folder / "password"):
                shutil.chown(path, user)
        options = {"cwd": folder, "user": user, "env": {"LC_ALL": "C"}}
        login = ["--username=etl", "--pwfile=password", "--auth=scram-sha-256"]
        finish([programs / "initdb", "--pgdata=data", "--encoding=UTF8", "--no-sync", *login], **options)
        listen = ["-h", "127.0.0.1", "-p", str(port), "-k", ""]
        address = f"postgresql://etl:{password}@127.0.0.1:{port}/postgres"
        with running([programs / "postgres", "-D", "data", *listen], folder / "log", **options) as server:

            def answers():
                assert server.poll() is None, (folder / "log").read_text()
                with suppress(psycopg.OperationalError), psycopg.connect(address):
                    return True

            wait_until("PostgreSQL answers", answers)
            yield address


def _postgres_programs():
    """Debian keeps the server's programs off the PATH."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    assert found, "PostgreSQL's initdb was not found. Install PostgreSQL."
    return Path(found[0]).resolve().parent
