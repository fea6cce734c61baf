"""Flow events, and the overlapping downloads that hold them."""

from datetime import date, timedelta

from benchmarks.workload import COLUMNS
from tools.sample import flows
from tools.sample.common import AS_OF, DAYS, FIRST, WORKING_DAYS, as_csv, as_json, at, later, packed_if_old, stamp
from tools.sample.flows import id_of

NEW_ERROR_SINCE = date(2026, 11, 2)
WINDOW, OVERLAP = timedelta(days=3), timedelta(hours=6)
DUPLICATE = {"type": "ignore", "message": "The deal is already booked"}


def milliseconds(moment):
    return int(moment.timestamp()) * 1000


def error(rng, source, code, classification, message):
    return {
        "type": "error",
        "source": source,
        "code": code,
        "classification": classification,
        "message": message,
        "retryDataKey": f"{rng.getrandbits(128):032x}",
        "reqAndResKey": f"{rng.getrandbits(128):032x}",
    }


def closed_cost_centre(rng, deal):
    message = f'Journal for deal {deal} was refused: cost centre "4410" is closed for posting'
    link = {"exportDataURI": f"https://dealspan.example.com/deals/{deal}"}
    return error(rng, "application", "COST_CENTRE_CLOSED", "value", message) | link


def rate_limit(rng):
    return error(rng, "connection", "429", "rate_limit", f"Too many requests, retry in {rng.randrange(20, 90)} seconds")


def run(rng, flow, start, keys, endings=None):
    """One run's rows. `endings` says, by trace key, what happens in place of a successful last step."""
    job, time = f"{rng.getrandbits(96):024x}", milliseconds(later(rng, start, 2))
    for index, step in enumerate(flow.steps):
        for key in keys:
            taken = int(step.usual_ms * (0.6 + 2.5 * rng.random() * rng.random() * rng.random()))
            time += taken
            row = {
                "traceKey": key,
                "time": time,
                "type": step.type,
                "timeTaken": taken,
                "_flowJobId": job,
                "_flowId": id_of(flow.name),
                step.id_column: id_of(step.name),
                "oIndex": index,
                "_connectionId": id_of(step.connection),
            }
            yield row | (endings or {}).get(key, {}) if step is flow.steps[-1] else row


def trading_day(rng, day):
    deals = [f"KQ-{day:%y%m%d}{n:02}" for n in range(1, rng.randint(11, 17))]
    morning, afternoon = deals[: len(deals) // 2], deals[len(deals) // 2 :]
    yield from run(rng, flows.CAPTURE, at(day, "11:00"), morning)
    repeated = morning[-1:] if rng.random() < 0.4 else []
    yield from run(rng, flows.CAPTURE, at(day, "16:30"), repeated + afternoon, dict.fromkeys(repeated, DUPLICATE))
    refused = {deal: closed_cost_centre(rng, deal) for deal in deals[2::3] if day >= NEW_ERROR_SINCE}
    yield from run(rng, flows.POSTING, at(day, "19:00"), deals, refused)
    invoices = [f"INV-{day:%y%m%d}{n:02}" for n in range(1, rng.randint(3, 6))]
    yield from run(rng, flows.INVOICES, at(day, "14:15"), invoices)


def scheduling_day(rng, day):
    nominations = [f"NOM-{day:%y%m%d}-{hub}" for hub in ("NBP", "TTF", "THE", "PEG")]
    throttled = {nominations[-1]: rate_limit(rng)} if day.weekday() in (0, 2, 4) else {}
    yield from run(rng, flows.NOMINATIONS, at(day, "12:45"), nominations, throttled)
    if throttled:
        yield from run(rng, flows.NOMINATIONS, at(day, "13:00"), list(throttled))
    yield from run(rng, flows.SCHEDULES, at(day, "13:30"), [f"SCH-{day:%y%m%d}-{zone}" for zone in ("GB", "DE", "FR")])


def between(rows, start, end):
    first, beyond = milliseconds(start), milliseconds(end)
    return sorted((row for row in rows if first <= row["time"] < beyond), key=lambda row: row["time"])


def download(name, rows, covered, start, end):
    """The events and the record of what they cover. A report of one flow has no `_flowId` column."""
    columns = [column for column in COLUMNS if column != "_flowId" or len(covered) > 1]
    file, data = packed_if_old(f"{name}.csv", as_csv(rows, columns), start.date())
    record = {
        "format": 1,
        "type": "flow_events",
        "_id": id_of(name),
        "_integrationId": id_of(flows.PARENT),
        "_flowIds": [id_of(flow.name) for flow in covered],
        "startTime": stamp(start),
        "endTime": stamp(end),
        "status": "completed",
        "completedAt": stamp(end + timedelta(minutes=4)),
        "file": file,
    }
    return {file: data, f"{name}.download.json": as_json(record)}


def production(rng):
    rows = [row for day in WORKING_DAYS for row in trading_day(rng, day)]
    rows += [row for day in DAYS for row in scheduling_day(rng, day)]
    lists, stored = flows.name_lists(flows.PRODUCTION, flows.PARENT), {}
    start, last = at(FIRST), at(AS_OF + timedelta(1))
    while start + OVERLAP < last:
        end = min(start + WINDOW, last)
        stored |= download(f"events-{start.date()}", between(rows, start, end), flows.PRODUCTION, start, end)
        start += WINDOW - OVERLAP

    window = at(NEW_ERROR_SINCE), at(NEW_ERROR_SINCE + timedelta(2))
    posting = [row for row in between(rows, *window) if row["_flowId"] == id_of(flows.POSTING.name)]
    stored |= download(f"deals-to-ledgerwick-{NEW_ERROR_SINCE}", posting, [flows.POSTING], *window)
    jobs = {row["_flowJobId"]: row["_flowId"] for row in posting}
    lists["jobs"] = [{"_id": job, "_flowId": flow} for job, flow in jobs.items()]
    return lists, stored


def sandbox(rng):
    """Downloaded by hand, so no record says what these files cover."""
    rows = []
    for day in (date(2026, 11, n) for n in range(2, 6)):
        keys = [f"TEST-{day:%m%d}{n:02}" for n in range(1, rng.randint(5, 9))]
        unknown = error(rng, "application", "404", "missing", f"Test account {rng.randrange(7000, 7999)} was not found")
        rows += run(rng, flows.TRIAL, at(day, "15:20"), keys, {keys[0]: unknown} if day.day < 4 else {})
    starts = (date(2026, 11, 2), date(2026, 11, 4))
    stored = {f"trial-{day}.csv": as_csv(between(rows, at(day), at(day) + WINDOW), COLUMNS) for day in starts}
    return flows.name_lists([flows.TRIAL], flows.TRIAL.integration), stored


def files(rng):
    for environment, (lists, stored) in {"production": production(rng), "sandbox": sandbox(rng)}.items():
        stored |= {f"{kind}.json": as_json(records) for kind, records in lists.items()}
        yield from ((f"flow-events/{environment}/{name}", data) for name, data in stored.items())
