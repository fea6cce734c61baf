from contextlib import closing
from pathlib import Path

import click

from generator.cli.options import PATH, now
from generator.cli.terminal import say, warn
from generator.errors import UsageError
from generator.wording import plural


@click.command()
@click.argument("source", metavar="SITE_OR_ARCHIVE", type=PATH)
@click.argument("target")
@click.option(
    "--keep-days",
    type=click.IntRange(min=0),
    metavar="N",
    help="Delete this site's snapshots that are more than N days older than the newest. Seals always stay.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.option("--base-url", metavar="URL", help="The web address of TARGET, for the addresses that are printed.")
@click.option(
    "--ssh-config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="For sftp://, use this in place of ~/.ssh/config.",
)
def publish(
    source: Path, target: str, keep_days: int | None, dry_run: bool, base_url: str | None, ssh_config: Path | None
) -> None:
    """Send a site or an archive to where its readers are.

    TARGET is a folder, sftp://user@host/folder or s3://bucket/folder. Raw inputs are never sent. Standard output
    holds only the permanent address, for `email --link`.
    """
    from generator.publishing import publish as publishing
    from generator.publishing.parcels import parcels_of
    from generator.publishing.targets import open_storage
    from generator.sealing.index import INDEX_PAGE, LATEST_PAGE

    if base_url and not base_url.startswith(("http://", "https://")):
        raise UsageError("--base-url must start with https:// or http://.")
    parcels = parcels_of(source)
    with closing(open_storage(target, source, now().date(), ssh_config)) as store:
        done = publishing.publish(parcels, store, keep_days, dry_run=dry_run)

    entry = done.entry
    base = (base_url or store.address).rstrip("/")
    if done.uploaded:
        warn(f"{'Would upload' if dry_run else 'Uploaded'} {_amount(done.uploaded)}.")
    elif not done.reused:
        warn("Nothing to upload: it is all there already.")
    if done.reused:
        warn(f"{'Would reuse' if dry_run else 'Reused'} {_amount(done.reused)} that the host had already.")
    for path in done.repaired:
        warn(f"{'Would repair' if dry_run else 'Repaired'} {path}, which was damaged on the host.")
    for folder in done.pruned:
        warn(f"{'Would prune' if dry_run else 'Pruned'} {folder}.")
    for title in done.other_titles:
        warn(f"Note: the target also holds snapshots of {title!r}. They share {LATEST_PAGE}, and are never pruned.")
    if done.namesakes:
        warn(
            f"Note: kept {plural(len(done.namesakes), 'old snapshot')} with this title and none of its feeds, jobs or "
            f"flows, such as {done.namesakes[0]}. Give each site its own folder."
        )
    if entry.published_early:
        warn(f"Note: the as-of day {entry.as_of} is in the future, so {LATEST_PAGE} prefers any other report.")
    elif not entry.seal and done.latest.folder != entry.folder:
        warn(f"Note: {LATEST_PAGE} still leads to {done.latest.folder}, whose as-of day is later.")
    if not base_url:
        warn("Note: give --base-url to have web addresses printed.")
    warn(f"Newest: {base}/{LATEST_PAGE}\nIndex:  {base}/{INDEX_PAGE}")
    say(f"{base}/{entry.page}")


def _amount(sizes: list[int]) -> str:
    return f"{plural(len(sizes), 'file')} ({sum(sizes) / 1e6:,.1f} MB)"
