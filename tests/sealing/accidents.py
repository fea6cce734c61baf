"""Runs a command in a process that is killed, or whose disk fills, at a chosen change to the file system.

A step is the number of renames so far and of other changes since. A plain count would vary from run to run, with
the share of the pages that the worker process writes.
"""

import errno
import multiprocessing
import os
import signal
import sys

from tests.commands import run

CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link"}

# Forked from a process that has done the imports, since they take longer than the commands.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "generator.sealing.seal", "generator.publishing.publish"])


def _attempt(arguments, accident, step, report):
    os.setsid()
    main, steps = os.getpid(), []

    def watch(event, details):
        is_write = event == "open" and details[2] & os.O_CREAT and "__pycache__" not in str(details[0])
        if os.getpid() != main or not (is_write or event in CHANGES):
            return
        renames, since = steps[-1] if steps else (0, 0)
        steps.append((renames + 1, 0) if event == "os.rename" else (renames, since + 1))
        if accident == "kill" and steps[-1] >= step:
            os.killpg(0, signal.SIGKILL)
        if accident == "full disk" and steps[-1] >= step and is_write:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(details[0]))

    sys.addaudithook(watch)
    result = run(*arguments, expect=None)
    report.send((result.exit_code, result.output, steps))


def start(*arguments, accident=None, step=None):
    """Returns a function that waits for the exit code, the output and the steps taken; all None after a kill."""
    receiver, sender = processes.Pipe(duplex=False)
    process = processes.Process(target=_attempt, args=(arguments, accident, step, sender))
    process.start()
    sender.close()

    def wait():
        with receiver:
            try:
                return receiver.recv()
            except EOFError:
                process.join()
                assert process.exitcode == -signal.SIGKILL, "the command ended with a traceback"
                return None, None, None
            finally:
                process.join()

    return wait


def telling_steps(steps, spread=3, last_renames=3):
    """Some from end to end, and those on each side of the last renames, which is where the switch happens."""
    renames = [count for count, since in steps if not since][-last_renames:]
    evenly = steps[:: max(len(steps) // spread, 1)]
    return sorted({*evenly, *((count, since) for count in renames for since in (0, 1))})
