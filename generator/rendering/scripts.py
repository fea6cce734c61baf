"""Data as a script file: the one way that a page opened from file:// can load more."""

import msgspec

Script = tuple[bytes, ...]
"""In pieces, since joining them would copy a large one."""


def data_script(data: object) -> Script:
    return b"tallybookData(", msgspec.json.encode(data), b");\n"
