import sys
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import click

from generator.cli.options import DATE, PATH, content_argument, jobs_option, make_request
from generator.cli.outcome import finish, report_unreadable
from generator.cli.terminal import say, warn
from generator.errors import UsageError


@click.command()
@content_argument
@click.option("--state", "path", type=PATH, required=True, metavar="FILE", help="Remembers what was posted.")
@click.option("--dry-run", is_flag=True, help="Print the messages; post nothing, and change nothing.")
@click.option("--link", default="", metavar="URL", help="The address of the published site.  [default: base_url]")
@click.option("--as-of", type=DATE, metavar="DATE", help="The day to count back from.  [default: today]")
@jobs_option
def notify(content: Path, path: Path, dry_run: bool, link: str, as_of: datetime | None) -> None:
    """Post what is new, worse or resolved to chat or a webhook."""
    request = make_request(content, "last-30-days", period=(), first=None, last=None, as_of=as_of)
    if not request.settings.notify:
        raise UsageError('There is nowhere to post. Add [notify.NAME] to site.toml, with url_env = "A_VARIABLE".')

    from generator.alerts.changes import Memory
    from generator.alerts.notifying import notify_all
    from generator.outputs.state import StateFile, checked_place, locked
    from generator.rendering.links import require_safe_link

    require_safe_link(link)
    path, notices = checked_place(path, request), []
    with nullcontext() if dry_run else locked(path, warn):
        for notice in notify_all(request, StateFile(path, "notify", Memory), link, warn, dry_run=dry_run):
            notices.append(notice)
            if notice.error:
                warn(f"Error: [notify.{notice.name}] {notice.error}")
            elif not notice.message:
                say(f"Nothing new for {notice.name}.")
            elif dry_run:
                say(f"Would post to {notice.name}:\n{notice.message.title}\n{notice.message.body(is_markdown=False)}\n")
            else:
                say(f"Posted to {notice.name}: {notice.message.summary}.")

    unreadable = [problem for notice in notices for problem in notice.unreadable]
    if codes := [notice.error.exit_code for notice in notices if notice.error]:
        report_unreadable(unreadable)
        sys.exit(min(codes))
    finish(unreadable)
