"""The sample's integrations, flows and steps, and the lists that give their ids names."""

import hashlib
from dataclasses import dataclass


def id_of(name):
    return hashlib.sha256(name.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Step:
    type: str
    name: str
    connection: str
    usual_ms: int

    @property
    def id_column(self):
        return "_importId" if self.type == "import" else "_exportId"


@dataclass(frozen=True)
class Flow:
    name: str
    integration: str
    steps: tuple[Step, ...]


PARENT = "Trade operations"
# Two flows share this step, so a row without `_flowId` has to be placed by its job.
COUNTERPARTY = Step("lookup", "Look up counterparty", "Dealspan API", 90)
CAPTURE = Flow(
    "Exchange trades to Dealspan", PARENT,
    (Step("export", "Get exchange fills", "Exchange gateway", 40), COUNTERPARTY,
     Step("import", "Book deal", "Dealspan API", 320)),
)  # fmt: skip
POSTING = Flow(
    "Deals to Ledgerwick", "Back office",
    (Step("export", "Get confirmed deals", "Dealspan API", 60), COUNTERPARTY,
     Step("import", "Post journal", "Ledgerwick API", 540)),
)  # fmt: skip
INVOICES = Flow(
    "Invoices to counterparties", "Back office",
    (Step("export", "Get approved invoices", "Ledgerwick API", 110),
     Step("import", "Send invoice", "Invoice portal", 760)),
)  # fmt: skip
NOMINATIONS = Flow(
    "Gas nominations", "Scheduling",
    (Step("export", "Get gas positions", "Dealspan API", 70),
     Step("import", "Submit nomination", "Pipeline portal", 880)),
)  # fmt: skip
SCHEDULES = Flow(
    "Power schedules", "Scheduling",
    (Step("export", "Get power positions", "Dealspan API", 75), Step("import", "Submit schedule", "Grid portal", 430)),
)  # fmt: skip
PRODUCTION = (CAPTURE, POSTING, INVOICES, NOMINATIONS, SCHEDULES)

TRIAL = Flow(
    "Certificates to registry", "Green certificates trial",
    (Step("export", "Get certificate trades", "Dealspan test API", 65),
     Step("import", "Transfer certificates", "Registry test API", 610)),
)  # fmt: skip


def named(names):
    return [{"_id": id_of(name), "name": name} for name in sorted(set(names))]


def flow_record(flow):
    first, *rest = flow.steps
    return {
        "_id": id_of(flow.name),
        "name": flow.name,
        "_integrationId": id_of(flow.integration),
        "pageGenerators": [{"_exportId": id_of(first.name)}],
        "pageProcessors": [
            {"type": "import" if step.type == "import" else "export", step.id_column: id_of(step.name)} for step in rest
        ],
    }


def name_lists(flows, parent):
    steps = [step for flow in flows for step in flow.steps]
    return {
        "integrations": [
            record | ({} if record["name"] == parent else {"_parentId": id_of(parent)})
            for record in named(flow.integration for flow in flows)
        ],
        "flows": [flow_record(flow) for flow in flows],
        "exports": named(step.name for step in steps if step.type != "import"),
        "imports": named(step.name for step in steps if step.type == "import"),
        "connections": named(step.connection for step in steps),
    }
