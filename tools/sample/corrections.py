"""Corrections logs for two groups, and a table for a third."""

from datetime import date, timedelta

from tools.sample import feeds
from tools.sample.common import AS_OF, WORKING_DAYS, as_csv, as_json, at, later, monthly_json_lines, stamp, wrapped

DEALSPAN_GROUPS = (feeds.EUROPEAN_GAS, feeds.CARBON)
TYPICAL_CENTS = {feeds.EUROPEAN_GAS.id: 3400, feeds.CARBON.id: 7200, feeds.SETTLEMENTS.id: 5100}
WAITING_ITEM, FAILED_ITEM = "KQ.GAS.TTF:MA", "KQ.CARBON.EUA:FUT"


def entry(item, ondate, change, received, status, *, sent=None, message="", changes=1):
    return {
        "key": f"{item}|{ondate}",
        "id": item,
        "ondate": str(ondate),
        "change": change,
        "changes": changes,
        "received": stamp(received),
        "status": status,
        "sent": stamp(sent) if sent else "",
        "message": message,
    }


def routine(rng, group, day):
    """Now and then, a price of the working day before is corrected and sent again."""
    if day == WORKING_DAYS[0] or rng.random() > 0.22:
        return
    item = rng.choice([item for item in group.items if item not in (WAITING_ITEM, FAILED_ITEM) and "LNG" not in item])
    old = TYPICAL_CENTS[group.id] + rng.randrange(-300, 300)
    change = f"{old / 100:.2f} to {(old + rng.choice([-1, 1]) * rng.randrange(3, 40)) / 100:.2f}"
    received = later(rng, at(day, "10:40"), 200)
    sent = later(rng, received + timedelta(minutes=4), 200 if group.corrections == "approve" else 40)
    ondate = WORKING_DAYS[WORKING_DAYS.index(day) - 1]
    yield entry(item, ondate, change, received, "sent", sent=sent, changes=rng.randint(1, 3))


def planted_in_gas(day):
    arrived = date(2026, 11, 2)
    if day >= arrived:
        for ondate in (date(2026, 10, n) for n in range(26, 31)):
            yield entry(WAITING_ITEM, ondate, "Nov-26 33.85 to 34.10", at(arrived, "11:12"), "waiting for approval")
    if day == date(2026, 10, 9):
        message = "Below the desk's threshold"
        yield entry("KQ.GAS.PEG:DA", date(2026, 10, 6), "32.40 to 32.41", at(day, "12:03"), "ignored", message=message)


def planted_in_carbon(day):
    failed, resent = date(2026, 10, 22), date(2026, 10, 27)
    correction = (FAILED_ITEM, date(2026, 10, 21), "Dec-26 71.62 to 72.16", at(failed, "13:26"))
    if failed <= day < resent:
        yield entry(*correction, "failed", message="Dealspan has locked 2026-10-21 for revaluation")
    if day == resent:
        yield entry(*correction, "sent", sent=at(day, "10:05"))
    if day == date(2026, 10, 13):
        old = ("KQ.CARBON.UKA:SPOT", date(2026, 6, 30), "48.90 to 48.95", at(day, "15:48"))
        yield entry(*old, "too old", message="Older than the look-back of 60 days")


def log(rng, group, day):
    planted = planted_in_gas if group is feeds.EUROPEAN_GAS else planted_in_carbon
    return {
        "group": group.id,
        "updated": stamp(later(rng, at(day, "18:00"), 3)),
        "datasets": sorted({item.partition(":")[0] for item in group.items}),
        "entries": [*planted(day), *routine(rng, group, day)],
    }


def files(rng):
    this_month = AS_OF.replace(day=1)
    for group in DEALSPAN_GROUPS:
        name = f"INTEGRATION_CORRECTIONS_{group.id}"
        logs = [(day, wrapped(name, day, log(rng, group, day))) for day in WORKING_DAYS]
        yield from monthly_json_lines(f"corrections/{name}_", [(day, one) for day, one in logs if day < this_month])
        yield from ((f"corrections/{name}_{day}.json", as_json(one)) for day, one in logs if day >= this_month)
    group = feeds.SETTLEMENTS
    rows = [{"group": group.id, "day": day} | one for day in WORKING_DAYS for one in routine(rng, group, day)]
    yield "corrections/ledgerwick.csv", as_csv(rows)
