"""The trace index: every event with a key, dealt into small files by a hash of the key.

The page's script hashes what is typed, and loads that one file.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator import masking
from generator.rendering.scripts import Script, data_script
from generator.rendering.spreadsheet import listed, rewritten
from generator.rewriting import Rewriting
from generator.wording import LONGEST_SHOWN, duration, shortened

ROWS_A_FILE = 4000
_OWN_COLUMNS = ("key", "time", "took")


def index_entries(trace: pa.Table) -> pa.Table:
    """Makes a `LedgerBatch.trace` small enough to hold a million rows."""
    # Nobody can see a space at the end of a key.
    keys = pc.utf8_trim_whitespace(trace["key"].combine_chunks()).dictionary_encode()
    hashes = np.fromiter(map(zlib.crc32, keys.dictionary.cast(pa.binary()).to_numpy(zero_copy_only=False)), np.uint32)
    findable = rewritten(keys.dictionary, Rewriting(_findable, masking.may_hold_secret))
    parts = (trace[name].cast(pa.string()) for name in trace.column_names if name not in _OWN_COLUMNS)
    labels = pc.binary_join_element_wise(*parts, "\0").combine_chunks().dictionary_encode()
    shown = pa.array(_shown_labels(listed(labels.dictionary)), pa.string())
    return pa.table(
        {
            "hash": hashes[keys.indices.to_numpy()],
            "key": findable.take(keys.indices),
            "time": trace["time"],
            "took": trace["took"],
            "label": pa.DictionaryArray.from_arrays(labels.indices, shown),
        }
    )


def _shown_labels(labels: list[str]) -> list[str]:
    """Masks and shortens each part of each label."""
    masked = Rewriting(partial(_by_parts, masking.mask), masking.may_hold_secret).of_each(labels)
    return [_by_parts(shortened, label) if len(label) > LONGEST_SHOWN else label for label in masked]


def _by_parts(rewrite: Callable[[str], str], label: str) -> str:
    return "\0".join(map(rewrite, label.split("\0")))


def _findable(key: str) -> str:
    """Returns a key as the index holds it.

    A key that must be masked, such as an e-mail address, is still found by someone who knows it.
    """
    return key if masking.mask(key) == key else f"{masking.MASK} {zlib.crc32(key.encode())}"


_shown_duration = lru_cache(maxsize=1 << 13)(duration)


class TraceIndex:
    def __init__(self, entries: Sequence[pa.Table]) -> None:
        self._entries = pa.concat_tables(entries).combine_chunks() if entries else None
        hashes = self._entries["hash"].to_numpy() if self._entries else np.empty(0, np.uint32)
        self.files = min(-(-len(hashes) // ROWS_A_FILE), 2**16 - 1)
        numbers = (hashes % max(self.files, 1)).astype(np.uint16)
        self._order = np.argsort(numbers, kind="stable")
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(numbers, minlength=self.files))])

    def head(self) -> Script:
        return data_script({"files": self.files, "masked": masking.MASK})

    def file(self, number: int) -> Script:
        assert self._entries
        rows = self._entries.take(self._order[self._starts[number] : self._starts[number + 1]])
        label = rows["label"].chunk(0) if len(rows) else rows["label"].combine_chunks()
        used, label_codes = np.unique(label.indices.to_numpy(), return_inverse=True)
        took = rows["took"].combine_chunks().dictionary_encode()
        return data_script(
            {
                "keys": rows["key"].to_numpy().tolist(),
                "times": rows["time"].to_numpy().tolist(),
                "labelCodes": label_codes.tolist(),
                "labels": [each.split("\0") for each in listed(label.dictionary.take(used))],
                "tookCodes": took.indices.fill_null(-1).to_numpy().tolist(),
                "took": list(map(_shown_duration, took.dictionary.to_numpy().tolist())),
            }
        )
