"""Writes a story as a GIF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from midline._animate.stage import Stage
from midline._animate.story import Story
from midline._arrays import quoted
from midline._errors import InputError
from midline._options import count, number

_VIEWS = ("both", "plane", "columns")
_MOST_ITERATIONS = 100
_COLOURS = 96
# The start and the result are held for this many frames.
_PAUSE = 3


@dataclass(frozen=True)
class Film:
    """How a story is shown. Making one checks the options, which is worth doing before a fit."""

    view: str
    show: Sequence[str | int] | None
    iterations: int
    seconds: float

    def __post_init__(self) -> None:
        if self.view not in _VIEWS:
            raise InputError(f"view must be one of {quoted(_VIEWS)}, not {self.view!r}")
        if not 1 <= count(self.iterations, "iterations") <= _MOST_ITERATIONS:
            raise InputError(f"iterations must be from 1 to {_MOST_ITERATIONS}")
        if not 0.02 <= number(self.seconds, "seconds") <= 60:
            raise InputError("seconds must be from 0.02 to 60")

    def write(self, story: Story, path: Path) -> None:
        stage = Stage(story, self.view, self.show)
        canvas = FigureCanvasAgg(stage.figure)
        pictures = []
        for frame in story.frames:
            stage.draw(frame)
            pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
            pictures.append(Image.frombytes("RGBA", size, pixels).convert("RGB"))
        # One palette for all, so that nothing flickers and only what moves is stored.
        typical = Image.fromarray(np.vstack([np.asarray(pictures[k]) for k in (0, 1, -1)]))
        palette = typical.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)
        first, *rest = (
            picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures
        )
        beats = [_PAUSE if frame.phase in ("start", "result") else 1 for frame in story.frames]
        durations = [round(1000 * self.seconds * beat) for beat in beats]
        first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def check_format(path: Path) -> None:
    if path.suffix.lower() not in ("", ".gif"):
        raise InputError(f"an animation is a GIF, so end the name {path} in .gif")
