"""scanpy's `size`, `cmap`, `title`, `save` and `show`, which act on a finished picture."""

import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap

from midline._errors import InputError
from midline._input import options as _options
from midline.plot import _style

Save: TypeAlias = bool | str | PathLike[str] | None

_Drawn = TypeVar("_Drawn")
_SUFFIXES = (".pdf", ".png", ".svg", ".jpg", ".jpeg")


def restyle(ax: Axes, size: float | None, cmap: str | Colormap | None = None) -> None:
    """The cells' dots. Outliers keep their crosses."""
    if size is not None and not _options.number(size, "size") > 0:
        raise InputError(f"size is the area of a dot, so it must be above 0, not {size}")
    if isinstance(cmap, str) and cmap not in colormaps:
        raise InputError(f'cmap must be a Matplotlib colour map, such as "magma", not {cmap!r}')
    for dots in ax.collections:
        if not isinstance(dots, PathCollection) or np.any(dots.get_linewidth()):
            continue
        if size is not None:
            dots.set_sizes([size])
        if cmap is not None and dots.colorbar is not None:
            dots.set_cmap(colormaps.get_cmap(cmap).with_extremes(bad=_style.FAINT))
            if dots.colorbar.solids is not None:
                dots.colorbar.solids.set_alpha(1)


def entitle(drawn: Any, title: str | Sequence[str] | None) -> None:
    """`drawn` is an Axes or an array of panels, which may have a title each or share one."""
    if title is None:
        return
    panels, literal = np.ravel(drawn), {"parse_math": False, "usetex": False}
    titles = [title] if isinstance(title, str) else list(title)
    if isinstance(title, str) and len(panels) > 1:
        panels[0].figure.suptitle(title, **literal)
    elif len(titles) != len(panels):
        raise InputError(f"title has {len(titles)} texts, and the panels number {len(panels)}")
    elif isinstance(drawn, Axes):
        # A heat map has its lineages' names, and perhaps a note, in the way.
        note, pad = drawn.get_title("left"), 22 if drawn.child_axes else 6
        drawn.set_title("", loc="left")
        panels[0].set_title("\n".join(filter(None, [titles[0], note])), pad=pad, **literal)
    else:
        for panel, text in zip(panels, titles, strict=True):
            panel.set_title(text, loc="left", fontsize="medium", **literal)


def finish(drawn: _Drawn, name: str, save: Save, show: bool | None, given: object) -> _Drawn | None:
    """`given` is the caller's `ax`. Whoever passes one has more to draw."""
    shown = given is None if show is None else _options.flag(show, "show")
    if save is not None and save is not False:
        panels: Any = drawn
        np.ravel(panels)[0].figure.figure.savefig(_path(name, save), dpi=150, bbox_inches="tight")
    if not shown:
        return drawn
    from matplotlib import pyplot

    pyplot.show()
    return None


def _path(name: str, save: Save) -> Path:
    """As in scanpy, plain text is added to the picture's name, in the folder for figures."""
    if isinstance(save, PathLike) or (isinstance(save, str) and "/" in save):
        return Path(save)
    if save is not True and not isinstance(save, str):
        raise InputError(f"save must be True, the end of a file's name, or a path, not {save!r}")
    ending = "" if save is True else save
    scanpy = sys.modules.get("scanpy")
    folder = Path("figures" if scanpy is None else scanpy.settings.figdir)
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"midline_{name}{ending}{'' if ending.lower().endswith(_SUFFIXES) else '.pdf'}"
