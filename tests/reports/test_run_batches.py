"""Runs are merged in batches, in any process. Neither may show in the site."""

import shutil

from generator.reports.executions import bundles
from tests.commands import SAMPLE, run, tree


def test_the_site_is_the_same_with_a_batch_for_each_run(tmp_path, monkeypatch):
    content = tmp_path / "content"
    shutil.copytree(SAMPLE / "executions", content / "executions")
    build = "build", content, "--period", "last-30-days", "--as-of", "2026-11-05"
    run(*build, "--jobs", 1, "--out", tmp_path / "whole")
    monkeypatch.setattr(bundles, "_BYTES_A_BATCH", 1)
    monkeypatch.setattr(bundles, "_BUNDLES_A_WRITE", 2)
    run(*build, "--jobs", 3, "--out", tmp_path / "batched")
    whole = tree(tmp_path / "whole")
    assert b"post_invoices" in whole["last-30-days/executions-by-task.csv"]
    assert tree(tmp_path / "batched") == whole
