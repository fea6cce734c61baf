from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from generator.cli.jobs import jobs_option
from generator.cli.options import PATH, PeriodChoice, content_argument, make_request, now, period_options, system_option
from generator.cli.outcome import finish, report_unreadable
from generator.cli.terminal import say
from generator.errors import TallybookError, UsageError

if TYPE_CHECKING:
    from generator.outputs.mailing import Post
    from generator.outputs.smtp import Refusal


@click.command()
@content_argument
@period_options("last-week")
@system_option
@click.option("--recipient", "recipients", multiple=True, metavar="ADDRESS", help="Send to these, not to the lists.")
@click.option("--list", "names", multiple=True, metavar="NAME", help="Only this list of site.toml.  [default: all]")
@click.option("--link", default="", metavar="URL", help="The address of the published site.  [default: base_url]")
@click.option("--attach", is_flag=True, help="Add the single file and the CSV files.")
@click.option("--out", type=PATH, help="Write an .eml file, and send nothing.")
@jobs_option
def email(
    content: Path,
    system: str | None,
    recipients: tuple[str, ...],
    names: tuple[str, ...],
    link: str,
    attach: bool,
    out: Path | None,
    **choice: Unpack[PeriodChoice],
) -> None:
    """Send a digest of one period by email."""
    request = make_request(content, "last-week", system, **choice)
    settings = request.settings

    from generator.outputs.mailing import chosen_lists, mailings, save_mailings
    from generator.outputs.smtp import send

    lists = chosen_lists(request, recipients, names, link)
    if out:
        post = mailings(request, lists, datetime.combine(request.as_of, time(), settings.zone), attach=attach)
        for path in save_mailings(post.made, out):
            say(f"Wrote {path}")
        _finish(post, [])
        return

    if settings.as_of:
        raise UsageError("site.toml sets as_of, so every digest would be the same. Remove it, or use --out.")
    if not all(each.recipients for each in lists.values()):
        raise UsageError("There is nobody to send to. Give --recipient, or add [email.lists.NAME] to site.toml.")
    if not settings.email.sender:
        raise UsageError("Sending needs sender under [email] in site.toml. Or use --out to write the message.")
    post = mailings(request, lists, now().astimezone(settings.zone), attach=attach)
    refusals = send([mailing.message for mailing in post.made], settings.email, content)
    sent = sum(len(lists[mailing.name].recipients) for mailing in post.made) - len(refusals)
    say(f"Sent to {sent} of {sum(len(each.recipients) for each in lists.values())} recipients.")
    _finish(post, refusals)


def _finish(post: "Post", refusals: "list[Refusal]") -> None:
    """Fails if anybody went without the digest."""
    lines = [
        f"The list {name} got no digest. {cause} Once that is mended, send it with --list."
        for name, cause in post.skipped.items()
    ]
    if refusals:
        lines.append("These were refused; correct them and send to them with --recipient:")
        lines += [f"  {refusal.recipient}: {refusal.reason}" for refusal in refusals]
    if lines:
        report_unreadable(post.unreadable)
        raise TallybookError("\n".join(lines))
    finish(post.unreadable)
