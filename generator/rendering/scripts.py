"""Data as a script file: the one way that a page opened from file:// can load more."""

from collections.abc import Iterable, Mapping

import msgspec

Script = Iterable[bytes]
"""In pieces, since joining them would copy a large one."""

_START, _END = b"tallybookData(", b");\n"


def data_script(data: object) -> Script:
    return _START, msgspec.json.encode(data), _END


def table_script(data: Mapping[str, object], columns: Iterable[object]) -> Script:
    """Adds `columns` to `data` one at a time, so that those of a long table are never all in memory."""
    yield _START + msgspec.json.encode({**data, "columns": []}).removesuffix(b"]}")
    for place, column in enumerate(columns):
        yield b"," if place else b""
        yield msgspec.json.encode(column)
    yield b"]}" + _END
