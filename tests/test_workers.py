import multiprocessing
import os
import signal
import subprocess
import sys

import psutil
import pytest

from generator import workers
from generator.errors import TallybookError, UsageError
from tests.commands import ROOT, SAMPLE, run, tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has workers.")


@pytest.fixture(autouse=True)
def three_processes():
    workers.use_processes(3)
    yield
    workers.use_processes(None)


def with_a_worker(act):
    """Spreads work in which the first process waits until a worker has begun to `act`."""
    has_begun, begin = multiprocessing.Pipe(duplex=False)

    def work(_item):
        if workers.process_number():
            begin.send(None)
            act()
        assert has_begun.poll(60)

    return workers.spread("Working", work, range(5))


def test_workers_inherit_what_cannot_be_pickled_and_results_keep_their_order():
    all_three = multiprocessing.get_context("fork").Barrier(3)

    def work(item):
        if item() < 3:
            all_three.wait(60)
        return item(), workers.process_number(), os.getpid()

    results = workers.spread("Working", work, [lambda number=number: number for number in range(2000)])
    assert [number for number, _, _ in results] == list(range(2000))
    assert results[0] == (0, 0, os.getpid())
    assert sorted(number for number, _ in {result[1:] for result in results}) == [0, 1, 2]


def test_a_killed_worker_gives_a_message():
    with pytest.raises(TallybookError, match="A worker process was stopped"):
        with_a_worker(lambda: os.kill(os.getpid(), signal.SIGKILL))
    assert not multiprocessing.active_children()


def test_a_workers_error_is_raised_in_the_first_process():
    def refuse():
        raise UsageError("The template is wrong.")

    with pytest.raises(UsageError, match="The template is wrong"):
        with_a_worker(refuse)


def test_a_killed_build_leaves_no_worker():
    program = (
        "import os, time; from generator import workers; workers.use_processes(3);"
        "workers.spread('', lambda _: (os.write(1, b'%d\\n' % os.getpid()), time.sleep(300)), range(3))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, cwd=ROOT) as parent:
        assert len({psutil.Process(int(parent.stdout.readline())) for _ in range(3)}) == 3
        parent.kill()
        # The pipe ends only when every process that holds it has ended.
        assert parent.communicate(timeout=60)[0] == b""


@pytest.mark.parametrize(("cores", "processes"), [(1, 1), (3, 3), (64, 4)])
def test_the_default_is_the_cores_that_may_be_used_up_to_four(monkeypatch, cores, processes):
    workers.use_processes(None)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)))
    assert workers.process_count() == processes


def test_any_number_of_jobs_gives_the_same_bytes(tmp_path):
    outputs = []
    for jobs in (1, 5):
        run("build", SAMPLE, "--period", "last-7-days", "--out", tmp_path / str(jobs), "--jobs", jobs)
        assert workers.process_count() == jobs
        outputs.append((tree(tmp_path / str(jobs)), run("events", SAMPLE, "--jobs", jobs).stdout_bytes))
    assert outputs[0] == outputs[1]


def test_the_first_process_does_its_own_task_once_while_workers_are_busy():
    has_begun, begin = multiprocessing.Pipe(duplex=False)
    seen = []
    with workers.meanwhile(lambda: seen.append((has_begun.poll(60), os.getpid()))):
        for _ in range(2):
            workers.spread("Working", begin.send, range(5))
    assert seen == [(True, os.getpid())]


def test_its_own_task_is_done_at_the_end_if_nothing_was_shared_and_dropped_after_an_error():
    done = []
    with workers.meanwhile(lambda: done.append("kept")):
        done.append("block")
    with pytest.raises(ZeroDivisionError), workers.meanwhile(lambda: done.append("dropped")):
        divmod(1, 0)
    workers.spread("Working", abs, range(5))
    assert done == ["block", "kept"]
