"""Work shared with forked processes, which see all that the first has in memory."""

import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import IO, Any, TypeVar

from generator.errors import TallybookError
from generator.files import write_temporary
from generator.memory import return_free_memory, return_free_memory_at_times
from generator.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_BY_DEFAULT = 4
"""Each process adds to the peak of memory, and more than these save little time."""

THREADS = 4
"""For work that waits on a disk or a network."""

_LENGTH_BYTES = 8

_chosen_count: int | None = None
_process_number = 0
_is_spreading = False
_inherited_work: Callable[[], None]
_own_tasks: list[Callable[[], object]] = []


def use_processes(count: int | None) -> None:
    """Sets how many processes work at once, this one included. None chooses by the machine."""
    global _chosen_count
    _chosen_count = count


def process_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _chosen_count or min(cores, MOST_BY_DEFAULT)


def process_number() -> int:
    """Returns 0 in the first process, and in a worker a number of its own below `process_count`."""
    return _process_number


def spread(label: str, function: Callable[[Item], Result], items: Sequence[Item], fewest: int = 1) -> list[Result]:
    """Returns `function` of each item, in order.

    This process takes the first item, so what that caches stays; unless it has a task to do `meanwhile`.
    Results are pickled; the function and the items are not. A process is worth starting for `fewest` items.
    """
    if _is_spreading:  # The processes and the progress bar are those of the work that this is a part of.
        return list(map(function, items))
    # Forking is safe on Linux alone, and any other way to start a process costs more than it saves.
    workers = min(process_count(), len(items) // fewest) - 1 if sys.platform == "linux" else 0
    with _spreading(), progress(label, len(items)) as advance:
        if workers > 0:
            return _shared(function, items, workers, advance)
        results = []
        for item in items:
            results.append(function(item))
            advance(1)
            return_free_memory_at_times()
        return results


@contextmanager
def meanwhile(task: Callable[[], object]) -> Iterator[None]:
    """Has this process do `task` while workers begin on what the block spreads, or else when the block ends.

    It suits work whose results cannot be sent between processes. The block must not depend on it.
    """
    _own_tasks.append(task)
    try:
        yield
        if task in _own_tasks:
            task()
    finally:
        with suppress(ValueError):
            _own_tasks.remove(task)


@contextmanager
def _spreading() -> Iterator[None]:
    global _is_spreading
    _is_spreading = True
    try:
        yield
    finally:
        _is_spreading = False


def streamed(label: str, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yields `function` of each item, in order. It uses threads, so it suits work that is Arrow's and not Python's."""
    with progress(label, len(items)) as advance, ThreadPoolExecutor(process_count()) as threads:
        futures = (threads.submit(function, item) for item in items)
        under_way = deque(islice(futures, process_count()))
        while under_way:
            result = under_way.popleft().result()
            under_way.extend(islice(futures, 1))
            advance(1)
            return_free_memory_at_times()
            yield result


def in_threads(
    label: str, function: Callable[[Item], Result], items: Collection[Item], threads: int = THREADS
) -> list[Result]:
    """Returns `function` of each item, in order.

    It suits hashing, copying and sending, which all leave the interpreter free. The first error stops the rest.
    """
    results = []
    with ThreadPoolExecutor(threads) as pool, progress(label, len(items)) as advance:
        for result in pool.map(function, items):
            results.append(result)
            advance(1)
    return results


class _Indexes:
    """Hands each index to whichever process asks first.

    The count is a file's position, which forked processes share. The kernel moves it, so there is no lock that a
    killed process could keep.
    """

    def __init__(self, file: IO[bytes], count: int) -> None:
        self._descriptor, self._count = file.fileno(), count

    def __iter__(self) -> Iterator[int]:
        while (index := os.lseek(self._descriptor, 1, os.SEEK_CUR) - 1) < self._count:
            yield index
            return_free_memory_at_times()

    def stop(self) -> None:
        os.lseek(self._descriptor, self._count, os.SEEK_SET)


class _Outbox:
    """A file to which one worker adds its results, each after its length, while the first process reads them."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._read_to = file, 0

    def put(self, result: object) -> None:
        pickled = pickle.dumps(result)
        write_temporary(self._file, len(pickled).to_bytes(_LENGTH_BYTES) + pickled)

    def arrived(self) -> Iterator[Any]:
        """Yields the new results that have been written in full."""
        descriptor = self._file.fileno()
        written = os.fstat(descriptor).st_size
        while (start := self._read_to + _LENGTH_BYTES) <= written:
            length = int.from_bytes(os.pread(descriptor, _LENGTH_BYTES, self._read_to))
            if start + length > written:
                return
            self._read_to = start + length
            yield pickle.loads(os.pread(descriptor, length, start))


def _shared(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int, advance: Callable[[float], None]
) -> list[Result]:
    """Works beside the workers, since a process that only waited would still take its memory."""
    results: dict[int, Result] = {}
    with ExitStack() as files:
        # Results come back in files: the pool would wait for ever for the rest of a long one from a killed worker.
        counter, *others = (files.enter_context(tempfile.TemporaryFile()) for _ in range(1 + workers))
        indexes, outboxes = _Indexes(counter, len(items)), list(map(_Outbox, others))

        def work() -> None:
            for index in indexes:
                outboxes[_process_number - 1].put((index, function(items[index])))

        def collect() -> None:
            for outbox in outboxes:
                results.update(outbox.arrived())

        first = [] if _own_tasks else [next(iter(indexes))]
        with _workers(workers, work, indexes.stop):
            while _own_tasks:
                _own_tasks.pop()()
            previous = -1
            for index in chain(first, indexes):
                results[index] = function(items[index])
                collect()  # Or else the workers' cores would stand idle while it is all done at the end.
                advance(index - previous)
                previous = index
        collect()
    return [results[index] for index in range(len(items))]


@contextmanager
def _workers(count: int, work: Callable[[], None], stop: Callable[[], None]) -> Iterator[None]:
    """Runs `work` in forked processes during the block, and waits for them. `stop` is called when anyone is done."""
    return_free_memory()  # Or else every process would hold what the last step freed.
    try:
        with ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker, (work,)) as pool:
            try:
                # Python warns of Arrow's idle threads, which Arrow restarts after a fork.
                with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                    futures = [pool.submit(_run_worker, number) for number in range(1, count + 1)]
                for future in futures:
                    future.add_done_callback(lambda _: stop())
                yield
            finally:
                stop()
            for future in futures:
                future.result()
    except BrokenExecutor:
        raise TallybookError(
            "A worker process was stopped, perhaps for want of memory. Try again, with --jobs 1 to use less."
        ) from None


def _start_worker(work: Callable[[], None]) -> None:
    global _inherited_work
    _inherited_work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker with no traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _run_worker(number: int) -> None:
    global _process_number
    _process_number = number
    _inherited_work()


def _end_with_parent() -> None:
    """Ends this worker when the first process ends, or else it would keep writing, and keep the site's lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
