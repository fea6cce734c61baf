from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from generator.cli.options import (
    PATH,
    PeriodChoice,
    content_argument,
    jobs_option,
    make_request,
    now,
    period_options,
    system_option,
)
from generator.cli.outcome import finish, report_unreadable
from generator.cli.terminal import say, warn
from generator.errors import TallybookError, UsageError

if TYPE_CHECKING:
    from generator.outputs.mail.mailing import Mailer
    from generator.outputs.mail.smtp import Refusal
    from generator.settings.email import RecipientList


@click.command()
@content_argument
@period_options("each list's own, else last-week")
@system_option
@click.option("--recipient", "recipients", multiple=True, metavar="ADDRESS", help="Send to these, not to the lists.")
@click.option("--list", "names", multiple=True, metavar="NAME", help="Only this list of site.toml.  [default: all]")
@click.option("--link", default="", metavar="URL", help="The address of the published site.  [default: base_url]")
@click.option("--attach", is_flag=True, help="Add the single file and the CSV files.")
@click.option("--out", type=PATH, help="Write an .eml file, and send nothing.")
@click.option("--state", type=PATH, metavar="FILE", help="Remember what was sent, and send each period once.")
@jobs_option
def email(
    content: Path,
    system: str | None,
    recipients: tuple[str, ...],
    names: tuple[str, ...],
    link: str,
    attach: bool,
    out: Path | None,
    state: Path | None,
    **choice: Unpack[PeriodChoice],
) -> None:
    """Send a digest of one period by email."""
    request = make_request(content, "last-week", system, **choice)
    settings = request.settings

    from generator.outputs.mail.mailing import Mailer, chosen_lists, save_mailings
    from generator.outputs.mail.smtp import send
    from generator.service.content import require_outside_inputs

    if out and state:
        raise UsageError("--state records what was sent, and --out sends nothing. Give one of them.")
    period = request.periods[0].name if choice["period"] or choice["first"] else ""
    lists = chosen_lists(request, recipients, names, link, period)
    if out:
        require_outside_inputs(out, request, "--out")
        mailer = Mailer(request, lists, datetime.combine(request.as_of, time(), settings.zone), attach=attach)
        for path in save_mailings(mailer.make_all(), out):
            say(f"Wrote {path}")
        _finish(mailer, [])
        return

    if settings.as_of:
        raise UsageError("site.toml sets as_of, so every digest would be the same. Remove it, or use --out.")
    if not all(each.recipients for each in lists.values()):
        raise UsageError("There is nobody to send to. Give --recipient, or add [email.lists.NAME] to site.toml.")
    if not settings.email.sender:
        raise UsageError("Sending needs sender under [email] in site.toml. Or use --out to write the message.")
    mailer = Mailer(request, lists, now().astimezone(settings.zone), attach=attach)
    if state:
        _finish(mailer, _send_what_is_owed(mailer, lists, state), is_retried=True)
        return
    made = mailer.make_all()
    refusals = send([mailing.message for mailing in made], settings.email, content)
    sent = sum(len(lists[mailing.name].recipients) for mailing in made) - len(refusals)
    say(f"Sent to {sent} of {sum(len(each.recipients) for each in lists.values())} recipients.")
    _finish(mailer, refusals)


def _send_what_is_owed(mailer: "Mailer", lists: "dict[str, RecipientList]", path: Path) -> "list[Refusal]":
    from generator.outputs.mail.schedule import Served, send_what_is_owed
    from generator.outputs.state import StateFile, checked_place, locked
    from generator.wording import span_of

    path, refusals, is_idle = checked_place(path, mailer.request), [], True
    with locked(path, warn):
        for mailing, refused in send_what_is_owed(mailer, lists, StateFile(path, "email", Served), warn):
            days, addressed = mailing.book.opening_period.days, len(mailing.message["To"].addresses)
            whom = f"{addressed - len(refused)} of {addressed} recipients"
            say(f"Sent {span_of(days)} to {whom}{f' of {mailing.name}' if mailing.name else ''}.")
            refusals += refused
            is_idle = False
    if is_idle and not mailer.skipped:
        say("No digest is due.")
    return refusals


def _finish(mailer: "Mailer", refusals: "list[Refusal]", *, is_retried: bool = False) -> None:
    """Fails if anybody went without the digest."""
    remedy = "the next run sends it" if is_retried else "send it with --list"
    lines = [
        f"The list {name} got no digest. {cause} Once that is mended, {remedy}."
        for name, cause in mailer.skipped.items()
    ]
    if refusals:
        remedy = "the next run tries them again" if is_retried else "correct them and send to them with --recipient"
        lines.append(f"These were refused; {remedy}:")
        lines += [f"  {refusal.recipient}: {refusal.reason}" for refusal in refusals]
    if lines:
        report_unreadable(mailer.unreadable)
        raise TallybookError("\n".join(lines))
    finish(mailer.unreadable)
