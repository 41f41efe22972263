"""scanpy's `show`."""

from typing import TypeVar

from midline import _options

_Drawn = TypeVar("_Drawn")


def finish(drawn: _Drawn, show: bool | None, given: object) -> _Drawn | None:
    """`given` is the caller's `ax`. Whoever passes one has more to draw."""
    if not (given is None if show is None else _options.flag(show, "show")):
        return drawn
    from matplotlib import pyplot

    pyplot.show()
    return None
