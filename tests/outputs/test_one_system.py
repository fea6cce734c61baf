"""Whatever names collide, an output for one system holds no text that belongs only to another."""

import email
import email.policy
import random
import re

import pytest

from tests.builders import correction, event, execution, item
from tests.commands import run, tree

SYSTEMS = ["Acme", "Acme BW", "Acm", "Acme-BW", "Prices", "Zenith"]
SHARED_NAMES = ["Prices", "PRICES", "Acme", "ACME BW", "Acm", "Zenith"]
"""Any system may use these for a group, a report, an item or a file."""
DAYS = ["2026-11-02", "2026-11-03", "2026-11-04"]
NOON = "2026-11-03T12:00:00Z"


def write_system(content, rng, system, own):
    """Writes a system's records, with the word `own` in all that is its alone. Returns its entries for groups.json."""

    def name(kind):
        return rng.choice([*SHARED_NAMES, f"{own}{kind}"])

    def spelt():
        return rng.choice([system, system.upper(), system.lower()])

    group, report = name("group"), name("report")
    for day in DAYS:
        records = [item("failed", name("item"), group, groupName=f"{own}groupname", message=f"{own}message"), "sent"]
        file = rng.choice([f"{own}/{name('file')}_{day}.json", f"{own}file-{day}.json"])
        content.report(day, *records, system=spelt(), name=f"INTEGRATION_{report}", file=file)
    rows = [f"{spelt()},{day},{name('feed')},{name('group')},{name('item')},failed,{own}row" for day in DAYS]
    rows.append(f"{system},{DAYS[0]},Common,Common,Common,sent,")
    content.write(f"deliveries/{own}table.csv", "\n".join(["system,ondate,report,group,item,status,message", *rows]))
    row = f"{spelt()},{name('group')},{name('item')},{DAYS[0]},{DAYS[1]}T08:00:00Z,failed,{own}correction"
    content.write(f"corrections/{own}table.csv", f"system,group,item,ondate,received,status,message\n{row}")
    log = {"group": f"{own}group", "entries": [correction("failed", f"{own}curve", message=f"{own}logged")]}
    content.write(f"corrections/{own}log.json", {"ondate": DAYS[1], "data": log})
    subject = rng.choice([f'system = "{spelt()}"', f'report = "{report}"'])
    note = rng.choice(["+++\n{}\n+++\n", "# Heading\n+++\n{}\n+++\n", "{}\n"]).format(subject)
    content.write(f"notes/{DAYS[1]} {own}.md", f"{note}{own}note")
    if rng.random() < 0.4:
        content.write(f"deliveries/INTEGRATION_{report}_{DAYS[0]} {own}.json", f'{{"{own}broken')
    link = {"system": system, "report": f"{own}report"}
    return {group: {"_id": group, "name": f"{own}declared", "integration": link}} if rng.random() < 0.7 else {}


def outputs_for(content, system, rng):
    folder, options = content.site, ["--system", system, "--period", "last-7-days", "--jobs", 1]
    commands = [
        ["build", "--out", folder],
        ["build", "--single-file", "--out", folder / "one.html"],
        ["email", "--attach", "--out", folder.with_name("mail.eml")],
        ["check", "--format", rng.choice(["text", "json", "markdown"])],
    ]
    texts = {}
    for command, *rest in commands:
        result = run(command, content.path, *options, *rest, expect=None)
        assert result.exit_code in (0, 3, 4), result.output
        texts[f"{command} {rest[1]}"] = result.output
    texts |= {name: data.decode(errors="replace") for name, data in tree(folder).items() if "plotly" not in name}
    message = email.message_from_bytes(folder.with_name("mail.eml").read_bytes(), policy=email.policy.default)
    for number, part in enumerate(message.walk()):
        texts[f"mail {number}"] = str(part.items()) + ("" if part.is_multipart() else str(part.get_content()))
    return texts


@pytest.mark.parametrize("seed", range(8))
def test_an_output_for_one_system_holds_nothing_of_another(content, seed):
    rng = random.Random(seed)
    ours, *others = rng.sample(SYSTEMS, 3)
    owners = {ours: "qqours", others[0]: "qqtheirsa", others[1]: "qqtheirsb"}
    groups = {}
    for system, own in owners.items():
        groups |= write_system(content, rng, system, own)
    content.write("groups.json", list(groups.values()))
    # Every system has this group, so a correction that names no system is nobody's.
    row = f"Common,qqtheirsitem,{DAYS[0]},{NOON},failed"
    content.write("corrections/qqtheirs.csv", f"group,item,ondate,received,status\n{row}")
    content.events("qqtheirs.csv", [event(NOON, type="error", message="qqtheirsevent")])
    content.executions(execution("qqtheirsrun", "Execution Error", errors=["qqtheirserror"]))
    content.write(f"notes/{DAYS[1]} job.md", '+++\njob = "qqtheirsjob"\n+++\nqqtheirsjobnote')

    outputs = outputs_for(content, ours, rng)
    leaks = {
        (word, name) for name, text in outputs.items() for word in re.findall(r"qqtheirs\w*", (name + text).lower())
    }
    assert dict(leaks) == {}
    assert any("qqoursrow" in text for text in outputs.values())
