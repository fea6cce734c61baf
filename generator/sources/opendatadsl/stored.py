"""What OpenDataDSL's stored records have in common: flags in many spellings, and a stored error."""

from generator.reading.problems import BadRecord
from generator.records.values import Loose, text
from generator.wording import excerpt

_FLAGS: dict[Loose, bool] = {
    **dict.fromkeys([True, "true", "1", "yes"], True),
    **dict.fromkeys([False, None, "", "false", "0", "no", "null"], False),
}


def flag(value: Loose, field: str) -> bool:
    try:
        return _FLAGS[value.strip().lower() if isinstance(value, str) else value]
    except KeyError:
        raise BadRecord(f"{field} {excerpt(str(value), 40)!r} is neither true nor false. Correct it.") from None


def require_no_error(*messages: object) -> None:
    """The vendor spells the wrapper's field both `errorMessage` and `ErrorMessage`."""
    if error := next(filter(None, map(text, messages)), None):
        raise BadRecord(f"The platform stored an error for this record: {excerpt(error)!r}. Download it again.")
