"""Small pieces of messages and summaries."""

from collections.abc import Sequence

from midline import _core


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def describe_columns(count: int, names: Sequence[str] | None) -> str:
    return _core.describe_columns(count, names or ())


def readable(value: float, digits: int = 3) -> str:
    """At least that many digits, and no exponent for the thousands and millions."""
    return _core.readable(value, digits)
