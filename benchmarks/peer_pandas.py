"""The script a capable analyst would write instead: pandas + plotly + jinja2, one page, CSV files.

It does less than the product (no drill-down, search, input checks or presets), so it is a hard peer.
It reads the files, so it also checks workload.py's figures from the other side.

usage: peer_pandas.py CONTENT OUT FIRST LAST
"""

import json
import sys
from pathlib import Path

import jinja2
import pandas as pd
import plotly.express as px

ZONE = "Europe/London"


def deliveries(root, first, last):
    items, cutoffs = [], []
    for path in sorted(root.glob("deliveries/*.json")):
        if first <= path.stem[-10:] <= last:
            data = json.loads(path.read_bytes())["data"]
            items += [
                (data["name"], data["ondate"], i["group"], i["id"], i["state"], i["held"], i["optional"], i["message"])
                for i in data["items"]
            ]
            cutoffs += [data["cutoff"]["ok"]] if "cutoff" in data else []
    df = pd.DataFrame(items, columns=["report", "ondate", "group", "id", "state", "held", "optional", "message"])
    df["status"] = (
        df.state.map(
            {"complete": "sent", "sent": "waiting", "missing": "no_data", "failed": "failed", "skipped": "skipped"}
        )
        .mask(df.held, "held_back")
        .mask(df.optional, "not_available")
    )
    day = df.groupby(["report", "ondate", "status"]).size().unstack(fill_value=0)
    day["items"] = day.sum(axis=1)
    day["expected"] = day["items"] - day.not_available
    figures = day.sum().to_dict() | {
        "report_days": len(day),
        "days_all_sent": int(((day.sent == day.expected) & (day.expected > 0)).sum()),
        "cutoff_checked": len(cutoffs),
        "cutoff_missed": cutoffs.count(False),
    }
    chart = px.bar(df.groupby(["ondate", "status"]).size().reset_index(name="n"), x="ondate", y="n", color="status")
    return (
        figures,
        chart,
        {
            "calendar": (100 * day.sent / day.expected).round().unstack(),
            "by-day": day,
            "by-group": df.groupby(["group", "status"]).size().unstack(fill_value=0),
            "not-sent": df[~df.status.isin(["sent", "not_available"])],
        },
    )


def corrections(root, first, last):
    logs = [json.loads(p.read_bytes()) for p in root.glob("corrections/*.json") if first <= p.stem[-10:] <= last]
    df = pd.DataFrame(
        [e | {"group": log["data"]["group"], "day": log["ondate"]} for log in logs for e in log["data"]["entries"]]
    )
    df = df.sort_values("day").drop_duplicates(["group", "key"], keep="last")
    took = (pd.to_datetime(df.sent) - pd.to_datetime(df.received)).dt.total_seconds()
    return {"corrections": len(df), "took_median_s": took.median()}, {
        "corrections": df,
        "corrections-by-group": pd.crosstab(df.group, df.status),
        "corrections-by-item": pd.crosstab(df.id, df.status),
    }


def events(folder, first, last):
    parts = [
        pd.read_csv(p, keep_default_na=False, dtype={"traceKey": str}, low_memory=False)
        for p in sorted(folder.glob("*.csv"))
    ]
    key = ["traceKey", "time", "type", "_flowJobId", "timeTaken"]
    df = pd.concat([p.assign(nth=p.groupby(key).cumcount()) for p in parts]).drop_duplicates([*key, "nth"])
    df["day"] = pd.to_datetime(df.time, unit="ms", utc=True).dt.tz_convert(ZONE).dt.tz_localize(None).dt.normalize()
    df = df[df.day.between(first, last)]
    errors = df[df.type == "error"]
    chart = px.bar(df.groupby(["day", "type"]).size().reset_index(name="n"), x="day", y="n", color="type")
    return (
        {
            "events": len(df),
            "runs": df._flowJobId.nunique(),
            "errors": len(errors),
            "time_taken_median_ms": df.timeTaken.median(),
        },
        chart,
        {
            f"{folder.name}-runs": df.groupby("_flowJobId").time.agg(["min", "max", "size"]),
            f"{folder.name}-steps": df.groupby(["_flowId", "type"]).timeTaken.describe(percentiles=[0.5, 0.95]),
            f"{folder.name}-errors": errors,
        },
    )


def executions(root, first, last):
    df = pd.DataFrame([json.loads(line)["_metadata"] for p in root.glob("executions/*.jsonl") for line in p.open()])
    df = df.sort_values("completionTimestamp").drop_duplicates("executionId")
    df = df[
        pd.to_datetime(df.creationTimestamp)
        .dt.tz_convert(ZONE)
        .dt.tz_localize(None)
        .dt.normalize()
        .between(first, last)
    ]
    return {"executions": len(df), "in_progress": int((df.status == "In Progress").sum())}, {"executions": df}


def main(content, out, first, last):
    root, out = Path(content), Path(out)
    out.mkdir(parents=True, exist_ok=True)
    summary, charts, tables = {"flow_events": {}}, [], {}
    summary["deliveries"], chart, found = deliveries(root, first, last)
    charts.append(chart)
    tables |= found
    for name, read in [("corrections", corrections), ("executions", executions)]:
        summary[name], found = read(root, first, last)
        tables |= found
    for folder in sorted(root.glob("flow-events/*")):
        summary["flow_events"][folder.name], chart, found = events(folder, first, last)
        charts.append(chart)
        tables |= found
    for name, table in tables.items():
        table.to_csv(out / f"{name}.csv")
    (out / "index.html").write_text(
        jinja2.Template("{% for part in parts %}{{ part }}{% endfor %}").render(
            parts=[c.to_html(full_html=False, include_plotlyjs=i == 0) for i, c in enumerate(charts)]
            + [t.head(200).to_html() for t in tables.values()]
        )
    )
    (out / "summary.json").write_text(json.dumps(summary))


if __name__ == "__main__":
    main(*sys.argv[1:])
