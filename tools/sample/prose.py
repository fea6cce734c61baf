"""The parts of the sample that a user writes: site.toml and the notes."""

from tools.sample.common import AS_OF, BANK_HOLIDAY, ZONE
from tools.sample.executions import NAMED_TRIGGERS

TRIGGER_NAMES = "\n".join(f'"{trigger.id}" = "{trigger.name}"' for trigger in NAMED_TRIGGERS)

SETTINGS = f"""\
# The settings of the sample. Kestrel Quay Energy, its systems and all its records are fictional.

title = "Kestrel Quay Energy"

# Instants fall into days by this zone.
timezone = "{ZONE.key}"

# Pins "today" to the sample's last day. Remove it for real data: `pull` and sending mail refuse it.
as_of = {AS_OF}

# Days on which nothing is due that keeps working days.
holidays = [{BANK_HOLIDAY}]

# Shown as met or missed on the overview. `tallybook check` exits with 4 when one is missed.
[targets]
min_sent_percent = 97
max_corrections_failed = 0
max_event_error_percent = 2
min_complete_percent = 90

# A system can have an owner, targets and holidays of its own.
[systems.Riskmere]
owner = "Risk systems"

[systems.Dealspan.targets]
min_sent_percent = 99.5

[systems.Ledgerwick]
owner = "Finance systems"
holidays = [2026-10-26]

# What is due, and who has it. Other schedules come from Airflow, or are inferred from the records.
[[expect]]
system = "Dealspan"
schedule = "weekdays"
calendar = "GB-ENG"
owner = "Market data"

[[expect]]
job = "Back up position store"
schedule = "0 2 * * *"
due = "03:00"
owner = "Platform"

[[expect]]
job = "Nightly valuation"
owner = "Risk systems"

[[expect]]
flow = "Deals to Ledgerwick"
owner = "Finance systems"

# Links to the platforms. Tallybook fills in the names in braces.
[corrections]
approve_url = "https://data.example.com/integrations/{{group}}/corrections?item={{id}}&ondate={{ondate}}"

[flow_events]
region = "eu"

[executions]
execution_url = "https://loc.example.com/executions/{{id}}"
rerun_url = "https://loc.example.com/executions/{{id}}/tasks/{{task}}"
process_url = "https://loc.example.com/data-processes/{{pid}}/revisions/{{revision}}"
logic_url = "https://loc.example.com/logics/{{pid}}/revisions/{{revision}}"

# Execution results name a trigger only by its id.
[executions.triggers]
{TRIGGER_NAMES}

# For `tallybook email`. The password comes from TALLYBOOK_SMTP_PASSWORD, never from this file.
[email]
sender = "Tallybook <tallybook@example.com>"
host = "smtp.example.com"
username = "tallybook@example.com"

[email.lists.operations]
recipients = ["operations@example.com"]
link = "https://reports.example.com/tallybook/index.html"

# A list with a system sees that system only.
[email.lists.risk]
recipients = ["risk@example.com"]
system = "Riskmere"
"""

NOTES = {
    "summer-bank-holiday": f"""\
+++
date = {BANK_HOLIDAY}
+++
Summer bank holiday. The desks were closed, and no prices were sent.
""",
    "ledgerwick-holiday": """\
+++
date = 2026-10-26
system = "Ledgerwick"
+++
The finance office in Dublin was closed for the October holiday, so Ledgerwick took no prices.
""",
    "riskmere-upgrade": """\
+++
from = 2026-11-03
to = 2026-11-06
system = "Riskmere"
ticket = "https://changes.example.com/2291"
known_until = 2026-11-06
+++
Riskmere is being upgraded this week, and confirms **gas volatilities** late.
There is no need to send them again.
""",
}


def files(_rng):
    yield "site.toml", SETTINGS.encode()
    yield from ((f"notes/{name}.md", text.encode()) for name, text in NOTES.items())
