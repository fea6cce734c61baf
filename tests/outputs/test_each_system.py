"""`build --each-system`."""

from generator.service import content as service_content
from tests.builders import correction, execution, item
from tests.commands import run, tree

PERIOD = ("--period", "last-7-days")


def fill(content):
    content.settings('ignore = ["draft*"]\n[[expect]]\nsystem = "Gamma Ray"\nschedule = "weekdays"\nowner = "Gil"\n')
    content.groups(GA="Alpha", GB="Beta")
    for system in ("Alpha", "Beta"):
        content.healthy("2026-10-26", system=system)
        content.report("2026-06-01", "failed", system=system)
        content.report("2026-11-05", item("failed", f"{system} curve", message=f"{system} refused"), system=system)
        content.log("2026-11-03", correction("failed", f"{system}CURVE"), group=f"G{system[0]}")
        content.write(f"notes/2026-11-03-{system}.md", f"---\nsystem: {system}\n---\n{system} moved house.")
    content.write("deliveries/INTEGRATION_BETA_2026-11-04.json", "{")
    content.write("deliveries/draft.json", "{")
    content.executions(execution("e1"))
    content.write("executions/draft.json", "{")


def test_each_site_is_the_one_that_system_gives_and_the_content_is_read_once(content, tmp_path, monkeypatch):
    fill(content)
    readings, read_all = [], service_content.read_all
    monkeypatch.setattr(service_content, "read_all", lambda *arguments: readings.append(1) or read_all(*arguments))
    run("build", content.path, "--each-system", "--out", tmp_path / "sites", *PERIOD, expect=3)
    assert len(readings) == 1

    folders = sorted((tmp_path / "sites").glob("[!.]*"))
    assert [folder.name[:9] for folder in folders] == ["alpha", "beta", "gamma-ray"]
    for system, folder in zip(("Alpha", "Beta", "Gamma Ray"), folders, strict=True):
        run("build", content.path, "--system", system, "--out", tmp_path / system, *PERIOD, expect=None)
        assert tree(folder) == tree(tmp_path / system)
    own = b"".join(name.encode() + data for name, data in tree(folders[0]).items() if "assets" not in name).lower()
    assert b"alpha refused" in own
    assert b"alpha moved house" in own
    assert b"beta" not in own
    assert b"gamma" not in own
    run("publish", folders[0], tmp_path / "www/alpha")


def test_the_sites_are_never_written_inside_the_common_one(content):
    content.healthy("2026-11-02")
    content.build(*PERIOD)
    before = tree(content.site)
    assert "must lie apart" in content.build("--each-system", expect=2).output
    assert tree(content.site) == before


def test_content_with_no_system_and_options_that_do_not_fit_are_refused(content):
    content.executions(execution("e1"))
    assert "name a system" in content.build("--each-system", expect=2).output
    assert "Leave out --system" in content.build("--each-system", "--system", "Alpha", expect=2).output
