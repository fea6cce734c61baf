"""groups.json and the daily reports."""

from datetime import date, datetime, timedelta

from tools.sample import feeds
from tools.sample.common import (
    PACKED_BEFORE,
    WORKING_DAYS,
    as_csv,
    as_json,
    at,
    later,
    monthly_json_lines,
    stamp,
    wrapped,
)

NO_REPORT = {(feeds.RISK.key, date(2026, 10, 14)), (feeds.LEDGER.key, date(2026, 10, 26))}
LATE_STARTS = {(feeds.EUROPEAN_GAS.id, date(2026, 10, 20)): "09:41"}
SHORT_SINCE, UNCONFIRMED_SINCE = date(2026, 10, 29), date(2026, 11, 3)
STATES = {
    "sent": "complete",
    "waiting": "sent",
    "failed": "failed",
    "held back": "failed",
    "no data": "missing",
    "not available": "skipped",
}


def outcome(group, item, day):
    """The status and message of one item on one day."""
    if item == "KQ.LNG.NWE:WEEKLY" and day.weekday() != 4:
        return "not available", "Published on Fridays only"
    if item == "KQ.POWER.BE:PEAK" and day >= SHORT_SINCE:
        return "failed", "Dealspan has no product mapped to BE-PEAK-CAL29"
    if item == "KQ.POWER.IT:BASE" and day >= SHORT_SINCE:
        return "no data", f"No curve was built for {day}"
    if group is feeds.VOLATILITIES and item.startswith("KQ.GAS") and day >= UNCONFIRMED_SINCE:
        return "waiting", "Riskmere has not confirmed the load yet"
    if item == "KQ.POWER.FR:SHAPE" and day == date(2026, 8, 12):
        return "held back", "Hour 19 moved by 46%, above the limit of 25%"
    return "sent", ""


def items_of(rng, group, day):
    moment = later(rng, at(day, LATE_STARTS.get((group.id, day), group.starts)), 50)
    for item, name in group.items.items():
        moment += timedelta(seconds=rng.randrange(2, 25))
        status, message = outcome(group, item, day)
        _, commodity, market = item.partition(":")[0].split(".")
        yield {
            "key": f"{group.id}|{item}",
            "id": item,
            "name": name,
            "group": group.id,
            "groupName": group.name,
            "kind": "timeseries" if name.endswith(("index", "price", "spot", "assessment")) else "curve",
            "row": market,
            "column": commodity,
            "state": STATES[status],
            "status": status,
            "message": message,
            "ondate": str(day),
            "time": stamp(moment),
            "optional": item.endswith("WEEKLY"),
            "held": status == "held back",
        }


def is_owed(item):
    return item["status"] not in ("sent", "not available")


def cutoff_check(feed, day, items):
    checked = at(day, feed.cutoff)
    expected = [item for item in items if item["status"] != "not available"]
    problems = [item for item in expected if is_owed(item) or datetime.fromisoformat(item["time"]) > checked]
    check = {
        "ondate": str(day),
        "time": feed.cutoff,
        "checked": stamp(checked),
        "ok": not problems,
        "count": len(problems),
        "problems": [f"{item['name']} was not sent" for item in problems],
    }
    if problems:
        left = [f"{item['name']} was not sent" for item in problems if is_owed(item)]
        check |= {"rechecked": stamp(checked + timedelta(hours=3)), "remaining": len(left), "left": left}
        if not left:
            check["resolved"] = check["rechecked"] = max(item["time"] for item in problems)
    return check


def group_entry(group, items):
    return {
        "key": group.id,
        "group": group.id,
        "groupName": group.name,
        "items": len(items),
        "complete": sum(item["state"] == "complete" for item in items),
        "time": items[-1]["time"],
        "allComplete": not any(map(is_owed, items)),
    }


def report(rng, feed, day):
    by_group = [(group, list(items_of(rng, group, day))) for group in feed.groups]
    items = [item for _, own in by_group for item in own]
    data = {
        "name": f"INTEGRATION_{feed.key}",
        "system": feed.system,
        "systemId": system_id(feed),
        "ondate": str(day),
        "updated": max(item["time"] for item in items),
        "groups": [group_entry(group, own) for group, own in by_group],
        "items": items,
    }
    if feed.cutoff:
        check = data["cutoff"] = cutoff_check(feed, day, items)
        data["updated"] = max(data["updated"], check.get("rechecked", check["checked"]))
    return data


def reports(rng, feed):
    return [(day, report(rng, feed, day)) for day in WORKING_DAYS if (feed.key, day) not in NO_REPORT]


def system_id(feed):
    return f"INTEGRATION.{feed.system.upper()}"


def group_record(feed, group):
    integration = {"systemId": system_id(feed), "system": feed.system, "report": feed.key, "calendar": "BUSINESS"}
    if group.corrections:
        integration["corrections"] = {"mode": group.corrections}
    return {"_id": group.id, "name": group.name, "integration": integration}


def table_rows(day, data):
    for item in data["items"]:
        yield {
            "system": data["system"],
            "report": feeds.LEDGER.key,
            "group": item["groupName"],
            "ondate": day,
            "item": item["name"],
            "status": item["status"],
            "message": item["message"],
            "time": item["time"],
            "cutoff": "met" if data["cutoff"]["ok"] else "missed",
        }


def files(rng):
    yield "groups.json", as_json([group_record(feed, group) for feed in feeds.PLATFORM_FEEDS for group in feed.groups])
    for feed in feeds.PLATFORM_FEEDS:
        name = f"INTEGRATION_{feed.key}"
        prefix = f"deliveries/{feed.system.lower()}/{name}_"
        # Riskmere's reports are saved without the API's wrapper.
        stored = [(day, data if feed is feeds.RISK else wrapped(name, day, data)) for day, data in reports(rng, feed)]
        yield from monthly_json_lines(prefix, [(day, record) for day, record in stored if day < PACKED_BEFORE])
        yield from ((f"{prefix}{day}.json", as_json(record)) for day, record in stored if day >= PACKED_BEFORE)
    rows = [row for day, data in reports(rng, feeds.LEDGER) for row in table_rows(day, data)]
    yield "deliveries/ledgerwick.csv", as_csv(rows)
