"""Bytes as text, for every file that a person may have saved."""

import charset_normalizer


def decode(data: bytes) -> str:
    """Raises ValueError if `data` is not UTF-8, UTF-16 or Windows-1252."""
    return str(_match(data))


def as_utf8(data: bytes) -> bytes:
    match = _match(data)
    return data if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _match(data: bytes) -> charset_normalizer.CharsetMatch:
    # Left to choose among all encodings, or to score how natural the text looks, the library misreads short files.
    # So it gets three, and a sample too small to score: the first that decodes every byte wins.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False, steps=1, chunk_size=1, threshold=9
    ).best()
    if best is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return best
