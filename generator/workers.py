"""Work shared with a second process, which sees all that the first has in memory."""

import io
import multiprocessing
import os
import pickle
import sys
import tempfile
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from generator.errors import TallybookError
from generator.files import write_temporary
from generator.memory import return_free_memory, return_free_memory_at_times
from generator.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

PROCESSES = 2
"""More would be quicker, but the limit on memory must hold on a machine of any size."""

_is_worker = False


def process_number() -> int:
    return int(_is_worker)


def spread(label: str, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item, in order. The first item runs in this process, so what it caches stays.

    Results are pickled; the function and the items are not.
    """
    with progress(label, len(items)) as advance:
        results: dict[int, Result] = {}
        previous = -1
        with _Claims(function, items) as claims:
            for index in claims:
                results[index] = function(items[index])
                results.update(claims.workers_results())
                advance(index - previous)
                previous = index
            claims.wait()
            results.update(claims.workers_results())
        return [results[index] for index in range(len(items))]


def streamed(label: str, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """As `spread`, but a result at a time, and in threads: for work that is Arrow's and not Python's."""
    with progress(label, len(items)) as advance, ThreadPoolExecutor(PROCESSES) as threads:
        futures = (threads.submit(function, item) for item in items)
        under_way = deque(islice(futures, PROCESSES))
        while under_way:
            result = under_way.popleft().result()
            under_way.extend(islice(futures, 1))
            advance(1)
            return_free_memory_at_times()
            yield result


class _Claims:
    """Hands each index to whichever process asks first, and owns the worker."""

    def __init__(self, function: Callable[[Any], Any], items: Sequence[Any]) -> None:
        self._function, self._items = function, items
        # Forking is safe on Linux alone, and any other way to start a process costs more than it saves.
        self._is_shared = sys.platform == "linux" and len(items) > 1 and not _is_worker

    def __enter__(self) -> "_Claims":
        if self._is_shared:
            return_free_memory()  # Or else both processes would hold what the last step freed.
            context = multiprocessing.get_context("fork")
            self._next = context.Value("q", 1)
            # Results go through a file, since a pipe would stall the worker whenever this process is busy.
            self._results = tempfile.TemporaryFile()
            self._written, self._read = context.RawValue("q", 0), 0
            self._pipe, sender = context.Pipe(duplex=False)
            self._worker = context.Process(target=self._work, args=[sender], daemon=True)
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self._worker.start()  # Python warns of Arrow's idle threads, which Arrow restarts after a fork.
            sender.close()
        return self

    def __exit__(self, *error: object) -> None:
        if self._is_shared:
            self._worker.kill()
            self._worker.join()
            self._pipe.close()
            self._results.close()

    def __iter__(self) -> Iterator[int]:
        if not self._is_shared:
            return iter(range(len(self._items)))
        return chain([] if _is_worker else [0], iter(self._claim, len(self._items)))

    def _claim(self) -> int:
        return_free_memory_at_times()
        with self._next.get_lock():
            index: int = self._next.value
            self._next.value = min(index + 1, len(self._items))
        return index

    def workers_results(self) -> Iterator[tuple[int, Any]]:
        """Those that are new since the last call."""
        if self._is_shared and (size := self._written.value - self._read):
            stream = io.BytesIO(os.pread(self._results.fileno(), size, self._read))
            self._read += size
            while stream.tell() < size:
                yield pickle.load(stream)

    def wait(self) -> None:
        try:
            error: BaseException | None = self._pipe.recv() if self._is_shared else None
        except EOFError:
            raise TallybookError("A worker process was stopped, perhaps for want of memory. Try again.") from None
        if error:
            raise error

    def _work(self, sender: Connection) -> None:
        global _is_worker
        _is_worker = True
        threading.Thread(target=_end_with_parent, daemon=True).start()
        try:
            for index in self:
                write_temporary(self._results, pickle.dumps((index, self._function(self._items[index]))))
                self._written.value = self._results.tell()
            sender.send(None)
        except BaseException as error:
            self._next.value = len(self._items)
            error.add_note(traceback.format_exc())  # A traceback does not survive pickling.
            sender.send(error)


def _end_with_parent() -> None:
    """A worker left behind by a killed build would keep writing, and keep the site's lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
