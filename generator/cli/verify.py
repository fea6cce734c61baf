import re
import sys
from pathlib import Path

import click

from generator.cli.options import jobs_option
from generator.cli.terminal import say
from generator.errors import Exit, UsageError


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--signers",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Require each seal to be signed by a key in this allowed-signers file.",
)
@click.option("--expect", metavar="DIGEST", help="Require this digest of the seal, or of one seal in the archive.")
@click.option("--newest", is_flag=True, help="With --expect, require that no seal came after that one.")
@click.option("--recompute", is_flag=True, help="Work the figures out again from the sealed inputs, and compare.")
@click.option(
    "--against",
    type=click.Path(path_type=Path),
    metavar="CONTENT",
    help="Show what has changed in this content folder since the period was sealed.",
)
@jobs_option
def verify(
    path: Path, signers: Path | None, expect: str | None, newest: bool, recompute: bool, against: Path | None
) -> None:
    """Check that nothing in a site, a seal or an archive was changed.

    Names each changed, missing or added file, and exits 1 if there is any difference.
    """
    from generator.sealing.verify import verify_path

    if newest and expect is None:
        raise UsageError("--newest needs --expect, with the digest that `seal` printed last.")
    if expect is not None:
        expect = expect.strip().lower()
        if not re.fullmatch(r"[0-9a-f]{64}", expect):
            raise UsageError("--expect needs the whole digest that `seal` printed: 64 digits and letters a to f.")
    outcomes = verify_path(path, signers, expect, must_be_newest=newest)
    if recompute or against:
        from generator.sealing.audit import audit

        audit(outcomes, recompute=recompute, against=against)

    for outcome in outcomes:
        say(f"{outcome.subject}: {'FAILED' if outcome.problems else 'OK'}")
        for line in (*outcome.problems, *outcome.facts):
            say(f"  {line}")
    if problems := sum(len(outcome.problems) for outcome in outcomes):
        say(f"Found {problems:,} {'difference' if problems == 1 else 'differences'}.")
        sys.exit(Exit.FAILED)
    say("Found no difference.")
