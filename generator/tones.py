"""The meanings that a status, figure or finding can carry."""

from enum import StrEnum


class Tone(StrEnum):
    """A meaning, which the theme gives a colour."""

    PLAIN = "plain"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    ABSENT = "absent"
    HELD = "held"
    MUTED = "muted"
    FAINT = "faint"
    ACCENT = "accent"
    SOFT = "soft"
    PALE = "pale"
