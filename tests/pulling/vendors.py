"""Local HTTP servers that behave as the vendors document their APIs, limits included, and fail on demand."""

import base64
import csv
import gzip
import io
import json
import re
import threading
from bisect import bisect_left, bisect_right
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from operator import itemgetter
from urllib.parse import parse_qsl, unquote, urlsplit

from benchmarks.workload import COLUMNS

EMAIL, API_KEY, ODSL_TOKEN = "ops@example.com", "odsl-key-5f1c", "odsl-token-77aa"


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    """Bytes, or a value to send as JSON."""
    headers: dict = field(default_factory=dict)
    breaks_off: bool = False
    """Send half of the body, and hang up."""


class Server:
    """Listens on a free loopback port while it is entered."""

    def __init__(self, tls=None):
        self.calls = []
        self._faults = []
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.vendor = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"
        self.closing = threading.Event()
        self._stack = ExitStack()

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._stack.close()
        self._http.shutdown()
        self._http.server_close()

    def fail(self, pattern, fault, times=10_000):
        """Paths that match get `fault`: a Reply, or a function of the call that gives one, or None to go on."""
        self._faults.append((pattern, iter([fault] * times)))

    def recover(self):
        self._faults.clear()

    def stall(self, call):
        self.closing.wait(30)
        return Reply(503)

    def called(self, pattern):
        return [call for call in self.calls if re.search(pattern, call.path)]

    def respond(self, call):
        with self._lock:
            self.calls.append(call)
            due = (next(faults, None) for pattern, faults in self._faults if re.search(pattern, call.path))
            fault = next(filter(None, due), None)
        return (fault(call) if callable(fault) else fault) or self.answer(call)

    def answer(self, call):
        return Reply(404)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        target = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, unquote(target.path), dict(parse_qsl(target.query)), self.headers, sent)
        reply = self.server.vendor.respond(call)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response_only(reply.status)
        for name, value in (reply.headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.breaks_off else body)
        self.close_connection |= reply.breaks_off

    do_POST = do_GET

    def handle(self):
        with suppress(OSError):  # Clients time out, and are killed.
            super().handle()


class OpenDataDsl(Server):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.groups = []
        self.records = {}
        self.other_reports = [{"_id": "GAS_SUMMARY", "category": "Gas"}]
        self.largest_page = 100
        self.settings = f'[pull.opendatadsl]\nurl = "{self.url}/api"\n'
        self.login = {"ODSL_EMAIL": EMAIL, "ODSL_API_KEY": API_KEY}
        self.tokens = [ODSL_TOKEN]

    def add(self, report, day, **data):
        key = f"{report}:{day}"
        self.records[key] = {"_id": key, "ondate": str(day), "data": {"name": report, "ondate": str(day), **data}}
        return self.records[key]

    def answer(self, call):
        basic = base64.b64encode(f"{EMAIL}:{API_KEY}".encode()).decode()
        if call.headers["Authorization"] not in (f"Basic {basic}", *(f"Bearer {token}" for token in self.tokens)):
            return Reply(401, {"error": f"Not authorised: {call.headers['Authorization']}"})
        if call.path == "/api/group/v1":
            return self._page(self.groups, call)
        if call.path == "/api/reportconfig/v1/private":
            ours = sorted({key.rpartition(":")[0] for key in self.records})
            return self._page(self.other_reports + [{"_id": key, "category": "Integration"} for key in ours], call)
        record = self.records.get(call.path.removeprefix("/api/report/v1/private/"))
        return Reply(200, record) if record else Reply(404)

    def _page(self, records, call):
        skip, limit = int(call.query.get("_skip", 0)), min(int(call.query.get("_limit", 100)), self.largest_page)
        return Reply(200, records[skip : skip + limit], {"x-total-count": len(records)})


class FileHost(Server):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.files = {}

    def answer(self, call):
        body = self.files.pop(call.query.get("signature"), None)
        return Reply(403, b"<Error>Request has expired</Error>") if body is None else Reply(200, body)


class Celigo(Server):
    """One environment. `now` is the server's clock."""

    def __init__(self, now, environment="production", tls=None):
        super().__init__(tls)
        self.now = now
        self.files = FileHost(tls)
        self.lists = {kind: [] for kind in ("integrations", "flows", "exports", "imports", "connections")}
        self.events = []
        """Rows in the order of COLUMNS, sorted by time, which is a number."""
        self.reports = {}
        self.largest_page = 1000
        self.stages = ["queued", "running"]
        """What a report is, a poll each, before its ending."""
        self.ending = {"status": "completed"}
        self.token = f"celigo-{environment}-91be"
        variable = "CELIGO_TOKEN" if environment == "production" else f"CELIGO_{environment.upper()}_TOKEN"
        self.login = {variable: self.token}
        self.settings = f'[pull.celigo.{environment}]\nurl = "{self.url}"\n'
        self.settings += f'token_env = "{variable}"\n' * (environment != "production")
        self._polls = {}
        self._serial = count(1)

    def __enter__(self):
        self._stack.enter_context(self.files)
        return super().__enter__()

    def add_flow(self, flow, integration="shop", **fields):
        self.lists["flows"].append({"_id": flow, "name": flow.title(), "_integrationId": integration, **fields})
        if all(known["_id"] != integration for known in self.lists["integrations"]):
            self.lists["integrations"].append({"_id": integration, "name": integration.title()})

    def add_event(self, flow, at, key):
        row = {"traceKey": key, "time": int(at.timestamp() * 1000), "type": "export", "_flowId": flow}
        self.events.append([row.get(column, "") for column in COLUMNS])
        self.events.sort(key=itemgetter(1))

    def answer(self, call):
        if call.headers["Authorization"] != f"Bearer {self.token}":
            return Reply(401, {"message": "Bearer Authentication Failed"})
        match call.method, call.path.split("/")[1:]:
            case "GET", ["v1", kind] if kind in self.lists:
                return self._page(kind, int(call.query.get("after", 0)), call.query.get("includeInstances") == "true")
            case "POST", ["v1", "eventreports"]:
                return self._order(json.loads(call.body))
            case "GET", ["v1", "eventreports", key] if key in self.reports:
                poll = next(self._polls[key])
                self.reports[key] |= {"status": self.stages[poll]} if poll < len(self.stages) else self.ending
                return Reply(200, self.reports[key] | {"requestedByUser": {"email": EMAIL}})
            case "GET", ["v1", "eventreports", key, "signedURL"] if self.reports[key]["status"] == "completed":
                signature = f"signed-{next(self._serial)}"
                self.files.files[signature] = gzip.compress(self._csv(self.reports[key]), compresslevel=1, mtime=0)
                return Reply(200, {"signedURL": f"{self.files.url}/{key}.csv.gz?signature={signature}"})
        return Reply(404)

    def _page(self, kind, after, with_instances):
        """The link to the next page does not repeat the query, which is the harder case."""
        records = [record for record in self.lists[kind] if with_instances or "_abstractFlowId" not in record]
        end = after + self.largest_page
        link = {"Link": f'<{self.url}/v1/{kind}?after={end}>; rel="next"'} if end < len(records) else {}
        return Reply(200, records[after:end], link) if records else Reply(204)

    def _order(self, asked):
        start, end = span_of(asked)
        known = {flow["_id"]: flow.get("_integrationId") for flow in self.lists["flows"]}
        rules = {
            "type is not flow_events": asked["type"] == "flow_events",
            "unknown flow": set(asked["_flowIds"]) <= set(known),
            "flows are not of one integration": len({known.get(flow) for flow in asked["_flowIds"]}) == 1,
            "range is over 3 days": timedelta(0) < end - start <= timedelta(3),
            "range is not in the last 30 days": self.now - timedelta(30) <= start and end <= self.now,
        }
        if broken := [{"message": rule} for rule, holds in rules.items() if not holds]:
            return Reply(422, {"errors": broken})
        key = f"{next(self._serial):024x}"
        self._polls[key] = count()
        self.reports[key] = asked | {"_id": key, "status": "queued", "completedAt": self.now.isoformat()}
        return Reply(201, self.reports[key])

    def _csv(self, report):
        """Both ends are included, which is the harder case; a report of one flow has no _flowId."""
        start, end = (moment.timestamp() * 1000 for moment in span_of(report))
        first, last = (
            bisect_left(self.events, start, key=itemgetter(1)),
            bisect_right(self.events, end, key=itemgetter(1)),
        )
        rows = [COLUMNS, *(row for row in self.events[first:last] if row[5] in report["_flowIds"])]
        text = io.StringIO()
        csv.writer(text).writerows(rows if len(report["_flowIds"]) > 1 else (row[:5] + row[6:] for row in rows))
        return text.getvalue().encode()


def span_of(report):
    return datetime.fromisoformat(report["startTime"]), datetime.fromisoformat(report["endTime"])
