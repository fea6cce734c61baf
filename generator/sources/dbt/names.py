"""Names for dbt's jobs, which its files do not name, and for its nodes."""

import re
from collections import Counter
from collections.abc import Sequence

_MONITORING_PACKAGES = {"elementary", "dbt_artifacts", "dbt_project_evaluator", "re_data"}
"""They add their own models to any project, often more than it has itself."""
_PLAIN_FOLDERS = {"dbt", "target", "artifacts", "results", "runs"}
_NAMES_ONE_RUN = re.compile(r"\d{4}|^\d+$|[-_ #=]\d{2,}$|[0-9a-f]{8}-|^(?=.*\d)[0-9a-f]{7,}$", re.IGNORECASE)
_TEST_HASH = re.compile(r"\.[0-9a-f]{10}$")


def job_name(file: str, node_ids: Sequence[str], project_folder: str, command: str) -> str:
    """Returns the project, the command and the folder, such as "shop build (nightly)".

    A folder named by a date, a number or an id holds one run, and so is left out.
    """
    project = _project(node_ids, re.split(r"[\\/]", project_folder.rstrip("\\/"))[-1])
    folders = [
        folder
        for folder in file.split("/")[1:-1]
        if folder.lower() not in (*_PLAIN_FOLDERS, project.lower(), command) and not _NAMES_ONE_RUN.search(folder)
    ]
    name = f"{project} {command}".strip()
    return f"{name} ({'/'.join(folders)})" if folders else name


def node_name(unique_id: str) -> str:
    """Returns a node's id without its kind, its project and the hash of a test."""
    name = unique_id.split(".", 2)[-1]
    return _TEST_HASH.sub("", name) if unique_id.startswith("test.") else name


def _project(node_ids: Sequence[str], folder: str) -> str:
    packages = Counter(parts[1] for node_id in node_ids if len(parts := node_id.split(".")) > 2)
    return max(
        sorted(packages),
        key=lambda package: (package == folder, package not in _MONITORING_PACKAGES, packages[package]),
        default="dbt",
    )
