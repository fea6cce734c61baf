from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from generator.cli.options import (
    PATH,
    PeriodChoice,
    content_argument,
    jobs_option,
    make_request,
    period_options,
    system_option,
)
from generator.cli.outcome import finish, note_damage
from generator.cli.terminal import say, warn
from generator.errors import UsageError

if TYPE_CHECKING:
    from generator.request import Request


@click.command()
@content_argument
@click.option("--out", type=PATH, help="The folder to write, or the file.  [default: site, report.html or report.xlsx]")
@period_options("those in site.toml, else six; repeat it for several")
@system_option
@click.option("--each-system", is_flag=True, help="Write each system's separate site, in --out or sites.")
@click.option("--single-file", is_flag=True, help="Write one period as one HTML file with no script.")
@click.option("--workbook", is_flag=True, help="Write one period as an xlsx file.")
@click.option("--open", "open_it", is_flag=True, help="Open the result.")
@jobs_option
def build(
    content: Path,
    out: Path | None,
    system: str | None,
    each_system: bool,
    single_file: bool,
    workbook: bool,
    open_it: bool,
    **choice: Unpack[PeriodChoice],
) -> None:
    """Build the site from a content folder."""
    from generator.periods import OPENING_PERIOD
    from generator.wording import excerpt

    if single_file and workbook:
        raise UsageError("Give --single-file or --workbook, not both: each writes a file of its own.")
    if each_system and (system or single_file or workbook or open_it):
        raise UsageError("--each-system writes sites. Leave out --system, --single-file, --workbook and --open.")
    request = make_request(content, OPENING_PERIOD if single_file or workbook else None, system, **choice)
    if each_system:
        _build_each_system(request, out or Path("sites"))
        return
    if single_file:
        from generator.outputs.single_file import write_single_file

        start = out or Path("report.html")
        if start.suffix.lower() not in (".html", ".htm"):
            raise UsageError(f"With --single-file, --out names a file that ends in .html, such as {start}.html.")
        book = write_single_file(request, start)
    elif workbook:
        from generator.outputs.workbook import write_workbook

        start = out or Path("report.xlsx")
        if start.suffix.lower() != ".xlsx":
            raise UsageError(f"With --workbook, --out names a file that ends in .xlsx, such as {start}.xlsx.")
        book = write_workbook(request, start)
    else:
        from generator.outputs.site import build_site

        book = build_site(request, out or Path("site"), warn)
        start = (out or Path("site")) / "index.html"

    period = book.opening_period
    say(f"Wrote {start}")
    say(f"{period.title}: {excerpt(book.overview(period, book.system).verdict, 400)}")
    for absence in book.absences():
        say(excerpt(absence, 400))
    if open_it:
        import webbrowser

        webbrowser.open(start.resolve().as_uri())
    note_damage(book.damaged())
    finish(book.unreadable())


def _build_each_system(request: "Request", out: Path) -> None:
    from generator.outputs.site import build_each_system
    from generator.wording import excerpt

    unreadable = []
    for folder, book in build_each_system(request, out, warn):
        verdict = book.overview(book.opening_period, book.system).verdict
        say(f"Wrote {folder / 'index.html'}: {excerpt(verdict, 400)}")
        unreadable += book.unreadable()
    finish(unreadable)
