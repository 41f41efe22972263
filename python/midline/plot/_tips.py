"""Names at the ends of curves, kept clear of each other."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from midline._input.arrays import Floats
from midline.plot import _style

# In points. The layout is not final yet, so the room is judged on the small side.
_LETTER, _HEIGHT, _GAP = 6.0, 13.0, 7.0
_SHRINKAGE = 0.75
_TURNS = np.radians([0, 45, -45, 90, -90, 135, -135, 180])
_RINGS = 6


def name_tips(ax: Axes, lines: Sequence[Floats], names: Sequence[str]) -> None:
    """Each name goes just beyond its line's end, or else at the nearest free place around that."""
    ax.margins(0.09)  # or a name beyond the outermost tip would lie on the frame
    room = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    points_per_unit = _SHRINKAGE / (max(ax.dataLim.size / room) or 1)
    tips = [line[-1] * points_per_unit for line in lines]
    taken = [(tip, np.full(2, 2.0)) for tip in tips]
    for line, tip, name in zip(lines, tips, names, strict=True):
        heading = line[-1] - line[-1 - max(len(line) // 10, 1)]
        angles = np.arctan2(heading[1], heading[0]) + _TURNS
        ways = np.c_[np.cos(angles), np.sin(angles)]
        half = np.array([_LETTER * len(name), _HEIGHT]) / 2
        offsets = np.vstack([ways * (half + _GAP + ring * _HEIGHT) for ring in range(_RINGS)])
        clashes = sum((np.abs(tip + offsets - at) < half + size).all(axis=1) for at, size in taken)
        best = int(np.argmin(clashes))
        taken.append((tip + offsets[best], half))
        leader = {"arrowstyle": "-", "lw": 0.5} if best >= len(ways) else None
        _style.write(
            ax, name, line[-1], offsets[best], fontsize="small", weight="bold", arrowprops=leader
        )
