"""Data as a script file: the one way that a page opened from file:// can load more."""

import msgspec


def data_script(data: object) -> bytes:
    return b"tallybookData(" + msgspec.json.encode(data) + b");\n"
