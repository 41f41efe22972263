"""Names at the ends of curves, kept clear of each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from midline._input.arrays import Floats
from midline.plot import _style

# In points. The layout is not final yet, so the room is judged on the small side.
_LETTER, _HEIGHT, _GAP = 6.0, 13.0, 7.0
_SHRINKAGE = 0.75
_TURNS = np.radians([0, 45, -45, 90, -90, 135, -135, 180])
_RINGS = 6


class Tip(NamedTuple):
    line: Floats
    name: str
    color: str


def name_tips(ax: Axes, tips: Sequence[Tip], framed: bool) -> None:
    """Each name goes just beyond its line's end, or else at the nearest free place around that.

    If the picture is `framed` its limits are final, and the names keep within them.
    """
    room = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    if framed:
        points_per_unit = room / ax.viewLim.size
        middle = ax.viewLim.get_points().mean(axis=0) * points_per_unit
    else:
        ax.margins(0.09)  # or a name beyond the outermost tip would lie on the frame
        points_per_unit = _SHRINKAGE / (max(ax.dataLim.size / room) or 1)
    ends = [tip.line[-1] * points_per_unit for tip in tips]
    taken = [(end, np.full(2, 2.0)) for end in ends]
    taken += [
        (np.multiply(text.get_position(), points_per_unit), _half_size(text.get_text()))
        for text in ax.texts
        if text.get_transform() is ax.transData
    ]
    for (line, name, color), end in zip(tips, ends, strict=True):
        heading = (line[-1] - line[-1 - max(len(line) // 10, 1)]) * points_per_unit
        angles = np.arctan2(heading[1], heading[0]) + _TURNS
        ways = np.c_[np.cos(angles), np.sin(angles)]
        half = _half_size(name)
        offsets = np.vstack([ways * (half + _GAP + ring * _HEIGHT) for ring in range(_RINGS)])
        clashes = sum((np.abs(end + offsets - at) < half + size).all(axis=1) for at, size in taken)
        if framed:
            clashes += (np.abs(end + offsets - middle) + half > room / 2).any(axis=1)
        best = int(np.argmin(clashes))
        taken.append((end + offsets[best], half))
        leader = {"arrowstyle": "-", "lw": 0.5} if best >= len(ways) else None
        look = {"color": color, "fontsize": "small", "weight": "bold", "arrowprops": leader}
        _style.write(ax, name, line[-1], offsets[best], **look)


def _half_size(text: str) -> Floats:
    return np.array([_LETTER * len(text) / 2, _HEIGHT / 2])
