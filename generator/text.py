"""Bytes as text, for every file that a person may have saved."""

import charset_normalizer


def decode(data: bytes) -> str:
    """Raises ValueError if `data` is not UTF-8, UTF-16 or Windows-1252."""
    # Left to choose among all encodings, the library misreads short Windows-1252 files.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False, threshold=1.0
    ).best()
    if best is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)
