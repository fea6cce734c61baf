"""The wall time and peak memory of a whole command."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.1
"""Sampling takes time from a command that uses both cores, so it is not done more often."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_bytes: int
    """Resident memory summed over the process tree, so pages that workers share count once for each."""


def tree_memory(process):
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += member.memory_info().rss
    return total


def measure(command, env, good_exits=(0,)):
    samples, ended = [0], threading.Event()

    def sample():
        while not ended.wait(SAMPLE_SECONDS):
            samples.append(tree_memory(process))

    if hasattr(os, "sync"):
        os.sync()  # Or else this command would wait for the disk to take what the last one wrote.
    start = time.perf_counter()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen(list(map(str, command)), env=os.environ | env, **pipes) as process:
        threading.Thread(target=sample, daemon=True).start()
        _, complaints = process.communicate()
        seconds = time.perf_counter() - start
        ended.set()
    assert process.returncode in good_exits, f"exit {process.returncode}: {complaints}"
    return Cost(seconds, max(samples))
