"""Feeds and jobs as tables, written from lists of days."""

from datetime import date, timedelta


def days(first, last, keep=lambda day: True):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    return [day for offset in range((last - first).days + 1) if keep(day := first + timedelta(offset))]


def is_weekday(day):
    return day.weekday() < 5


def feed(
    content, on, system="Shop", items=("orders", "stock"), status="sent", at="02:00", group="", report="", file=""
):
    rows = [f"{system},{report},{day},{group},{item},{status},{day}T{at}" for day in on for item in items]
    name = file or f"{system}-{report}-{on[0]}-{'-'.join(items)}-{status}".replace("2026", "y26").replace("2025", "y25")
    content.write(f"deliveries/{name}.csv", "\n".join(["system,report,ondate,group,item,status,time", *rows]))


def job(content, on, name="load", status="success", at=("02:00",)):
    rows = [f"{name},{day}T{time},{day}T{time}:30,{status}" for day in on for time in at]
    file = f"{name}-{on[0]:%y%m%d}-{status}-{at[0].replace(':', '')}"
    content.write(f"executions/{file}.csv", "\n".join(["job,started,ended,status", *rows]))


def note(content, name="note", text="Being looked at.", **keys):
    lines = [f"{key.rstrip('_')} = {value}" for key, value in keys.items()]
    content.write(f"notes/{name}.md", "\n".join(["+++", *lines, "+++", text]))
