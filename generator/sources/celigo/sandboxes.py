"""Keeping the sandbox apart. On a legacy licence, one token sees its flows beside those of production."""

from collections.abc import Collection, Sequence
from pathlib import Path

from generator.pulling.puller import Puller
from generator.sources.celigo.event_reports import stored_records
from generator.sources.celigo.lists import Flow

PRODUCTION, SANDBOX = "production", "sandbox"


def by_environment(puller: Puller, name: str, flows: Sequence[Flow]) -> dict[str, list[Flow]]:
    """Returns the flows that the table `name` of site.toml pulls, by the folder that each belongs in."""
    trials = [flow for flow in flows if flow.sandbox]
    others = [flow for flow in flows if not flow.sandbox]
    if name == SANDBOX:
        return {name: trials or others}
    if not trials or (not others and name != PRODUCTION):
        return {name: list(flows)}
    if (apart := sandbox_of(name)) in puller.request.settings.pull.celigo:
        puller.outcome.notes.append(f"This token also sees sandbox flows, which are left to [pull.celigo.{apart}].")
        return {name: others}
    return {name: others, apart: trials}


def sandbox_of(name: str) -> str:
    return SANDBOX if name == PRODUCTION else f"{name}-{SANDBOX}"


def move_downloads(puller: Puller, flow_ids: Collection[str], origin: Path, destination: Path) -> None:
    """Moves the downloads of these sandbox flows out of a folder in which they would count as production."""
    for path, record in list(stored_records(origin.glob("*"))):
        if not set(record.flow_ids).intersection(flow_ids):
            continue
        if not set(record.flow_ids).issubset(flow_ids):
            puller.outcome.notes.append(
                f"{path} is of both sandbox flows and others, which all count as {origin.name}. "
                "To mend that, remove it and its download while Celigo still has their days."
            )
            continue
        destination.mkdir(parents=True, exist_ok=True)
        # The events go first, so that a pull that is killed between the two still finds the record.
        for name in filter(None, (Path(record.file or "").name, path.name)):
            if (origin / name).exists() and not (destination / name).exists():
                (origin / name).rename(destination / name)
        if not path.exists():
            puller.outcome.notes.append(f"Moved {path.name} and its events to {destination}: they are the sandbox's.")
