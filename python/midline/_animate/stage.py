"""A figure whose axes stay fixed while the frames of a story are drawn on it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from midline._animate.story import Contest, Frame, Story
from midline._input.arrays import Floats
from midline.plot import _style
from midline.plot._plane import Plane, choose_plane, column_index
from midline.plot._scene import in_reach

_MOST_COLUMNS = 4
_TITLES = {
    "starts": "Search: the competing starts",
    "search": "Search: each start moves towards the rows",
    "choice": "Choice: the route that is kept",
    "descent": "Descent: each row and its projection",
    "start": "Start: each row and its projection",
    "smoothing": "Iteration {}, smoothing: new curve, old positions",
    "approximation": "Iteration {}, approximation: fewer vertices, old positions",
    "projection": "Iteration {}, projection: new positions",
    "result": "Result, after iteration {}",
}


class Stage:
    """The rows in a plane, each column against position, or both side by side."""

    def __init__(self, story: Story, view: str, show: Sequence[str | int] | None) -> None:
        self.figure = Figure(figsize=(9 if view == "both" else 6, 5), dpi=90)
        self._story = story
        self._title = self.figure.text(0.02, 0.95, "", size=13, weight="bold")
        self._note = self.figure.text(0.02, 0.905, "", color="#555555")
        self._legend = self._add_legend() if story.contests else None
        self._top = 0.8 if story.contests else 0.87
        sampled = _style.sampled(len(story.points), story.total)
        self.figure.text(0.98, 0.905, sampled, ha="right", color="#555555")

        inliers = story.points[~story.outlier]
        varied = len(inliers) > 2 and np.ptp(inliers, axis=0).any()
        typical = inliers if varied else story.frames[-1].line.points
        self._plane = choose_plane(typical, story.scale, story.names, show)
        self._panels: list[_Panel] = []
        self._columns: list[tuple[int, _Panel]] = []
        if view != "columns":
            self._add_plane(right=0.55 if view == "both" else 0.97)
        if view != "plane":
            self._add_columns(_columns(story, show), 0.65 if view == "both" else 0.13)

    def pictures(self, frames: Iterable[Frame | Contest]) -> Iterator[NDArray[np.uint8]]:
        """Each frame in RGB. The ticks and labels are most of the work, and are drawn once."""
        canvas: Any = FigureCanvasAgg(self.figure)
        moving: list[Artist] = []
        for ax in self.figure.axes:
            marks = [*ax.collections, *ax.lines, *ax.spines.values()]
            moving += sorted(marks, key=Artist.get_zorder)
        moving += [self._title, self._note, *self.figure.legends]
        for artist in moving:
            artist.set_animated(True)
        canvas.draw()
        backdrop = canvas.copy_from_bbox(self.figure.bbox)
        for frame in frames:
            self.draw(frame)
            canvas.restore_region(backdrop)
            for artist in moving:
                self.figure.draw_artist(artist)
            yield np.asarray(canvas.buffer_rgba())[..., :3].copy()

    def draw(self, frame: Frame | Contest) -> None:
        self._note.set_text(frame.note)
        if self._legend is not None:
            self._legend.set_visible(isinstance(frame, Contest))
        if isinstance(frame, Contest):
            self._draw_contest(frame)
        else:
            self._draw_frame(frame)

    def _draw_contest(self, contest: Contest) -> None:
        self._title.set_text(_TITLES[contest.phase])
        lines, decided = [rival.line for rival in contest.rivals], contest.phase == "choice"
        for panel in self._panels:
            curves = [self._plane(line.points) for line in lines]
            panel.compare(self._plane(self._story.points), curves, decided)
        for column, panel in self._columns:
            curves = [np.c_[line.position, line.points[:, column]] for line in lines]
            panel.compare(np.empty((0, 2)), curves, decided)

    def _draw_frame(self, frame: Frame) -> None:
        self._title.set_text(_TITLES[frame.phase].format(frame.iteration))
        for panel in self._panels:
            panel.draw(frame, self._plane(self._story.points), self._plane(frame.line.points))
            feet = self._plane(frame.feet.points)
            panel.join(feet, None if frame.before is None else self._plane(frame.before))
        for column, panel in self._columns:
            position = frame.feet.position
            line = np.c_[frame.line.position, frame.line.points[:, column]]
            panel.draw(frame, np.c_[position, self._story.points[:, column]], line)

    def _add_legend(self) -> Legend:
        names = [rival.name for rival in self._story.contests[0].rivals]
        strokes = [Line2D([], [], color=color) for color in _style.RIVALS[: len(names)]]
        place: dict[str, Any] = {
            "loc": "upper left",
            "bbox_to_anchor": (0.015, 0.89),
            "borderaxespad": 0,
        }
        return self.figure.legend(strokes, names, ncols=3, fontsize="small", frameon=False, **place)

    def _add_plane(self, right: float) -> None:
        story, plane = self._story, self._plane
        grid = self.figure.add_gridspec(left=0.13 * right + 0.015, right=right, top=self._top)
        ax = self.figure.add_subplot(grid[0])
        _style.label_axes(ax, *plane.labels)
        low, high = _extent(plane, story)
        # Equal in the units of a distance, so that a projection meets the curve at a right angle.
        unit = np.linalg.norm(plane.basis * story.scale[:, None], axis=0) * [plane.aspect, 1]
        unit[unit == 0] = 1
        box = ax.get_position().size * self.figure.get_size_inches() * unit
        half = 0.53 * box * (((high - low) / box).max() or 1)
        middle = (low + high) / 2
        xlim, ylim = np.c_[middle - half, middle + half]
        ax.set(xlim=xlim, ylim=ylim)
        if not plane.labels[1]:
            ax.set_yticks([])
        self._panels.append(_Panel(ax, story))

    def _add_columns(self, columns: Sequence[int], left: float) -> None:
        story = self._story
        grid = self.figure.add_gridspec(
            len(columns), left=left, right=0.98, top=self._top, hspace=0.15
        )
        positions = np.concatenate([line.position for line in story.lines()])
        for index, column in enumerate(columns):
            ax, last = self.figure.add_subplot(grid[index]), index == len(columns) - 1
            name = story.names[column] if story.names else f"column {column}"
            _style.label_axes(ax, "position" if last else "", name)
            # Everything that any frame will draw sets the limits, once.
            low, high = _extent(choose_plane(story.points, story.scale, None, [column] * 2), story)
            ax.update_datalim([(positions.min(), low[0]), (positions.max(), high[0])])
            ax.autoscale_view()
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
            ax.tick_params(labelbottom=last)
            ax.yaxis.set_major_locator(MaxNLocator(4))
            self._columns.append((column, _Panel(ax, story)))


class _Panel:
    """The artists of one Axes."""

    def __init__(self, ax: Axes, story: Story) -> None:
        count = len(story.points)
        palette = _style.CYCLIC if story.closed else "viridis"
        self._lines = LineCollection([], color=_style.FAINT, linewidth=0.6, zorder=0.5)
        ax.add_collection(self._lines, autolim=False)
        self._dots = _style.dots(
            ax, np.zeros((count, 2)), 4 * count, c=np.zeros(count), cmap=palette
        )
        (self._before,) = ax.plot([], [], "--", color="#777777", linewidth=1.2)
        (self._curve,) = ax.plot([], [], linewidth=2, markersize=4)
        self._unplaced = _style.dots(ax, np.empty((0, 2)), 4 * count, color=_style.FAINT)
        # The winner is the first, and lies on top.
        self._rivals = [
            ax.plot([], [], color=color, zorder=3 - rank / 10)[0]
            for rank, color in enumerate(_style.RIVALS)
        ]

    def compare(self, rows: Floats, curves: Sequence[Floats], decided: bool) -> None:
        self._show(contest=True)
        self._unplaced.set_offsets(rows)
        for rank, (stroke, curve) in enumerate(zip(self._rivals, curves, strict=False)):
            width, alpha = (1.6, 1) if not decided else (3, 1) if rank == 0 else (1, 0.35)
            stroke.set(data=curve.T, linewidth=width, alpha=alpha)

    def _show(self, contest: bool) -> None:
        for artist in (self._unplaced, *self._rivals):
            artist.set_visible(contest)
        for artist in (self._lines, self._dots, self._before, self._curve):
            artist.set_visible(not contest)

    def draw(self, frame: Frame, rows: Floats, line: Floats) -> None:
        self._show(contest=False)
        position = frame.feet.position
        self._dots.set(offsets=rows, array=position, clim=(position.min(), position.max()))
        reshaped = frame.phase in ("smoothing", "approximation")
        self._curve.set_data(*line.T)
        self._curve.set_color(_style.ALERT if reshaped else _style.INK)
        self._curve.set_marker("o" if frame.phase == "approximation" else "")

    def join(self, feet: Floats, before: Floats | None) -> None:
        """Adds the projection lines, and the curve that was replaced."""
        self._lines.set_segments(list(np.stack([self._dots.get_offsets(), feet], axis=1)))
        self._before.set_data(*(np.empty((2, 0)) if before is None else before.T))


def _extent(plane: Plane, story: Story) -> tuple[Floats, Floats]:
    """The box round the rows and every curve, less what would shrink the rest to a speck."""
    bulk = plane(np.vstack([story.points[~story.outlier], story.frames[-1].line.points]))
    rest = np.vstack([plane(story.points), *(plane(line.points) for line in story.lines())])
    drawn = np.vstack([bulk, rest[in_reach(rest, bulk)]])
    return drawn.min(axis=0), drawn.max(axis=0)


def _columns(story: Story, show: Sequence[str | int] | None) -> list[int]:
    """Those in `show`, else the few along which the finished curve varies most."""
    if show is not None:
        return [column_index(column, story.names, len(story.scale)) for column in show]
    spread = story.frames[-1].line.points.std(axis=0) / story.scale
    return sorted(np.argsort(-spread, kind="stable")[:_MOST_COLUMNS].tolist())
