"""Writes a story as a GIF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from midline._animate.stage import Stage
from midline._animate.story import Contest, Frame, Story
from midline._errors import InputError
from midline._input.arrays import quoted
from midline._input.options import count, number
from midline.plot._style import RIVALS

_VIEWS = ("both", "plane", "columns")
_MOST_ITERATIONS = 100
_COLOURS = 120
# These phases are held for this many frames.
_HELD = ("starts", "choice", "descent", "start", "result")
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
        frames: list[Contest | Frame] = [*story.contests, *story.frames]
        pictures = [Image.fromarray(pixels) for pixels in stage.pictures(frames)]
        by_phase = {frame.phase: picture for frame, picture in zip(frames, pictures, strict=True)}
        palette = _palette(list(by_phase.values()))
        first, *rest = (
            picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures
        )
        beats = [_PAUSE if frame.phase in _HELD else 1 for frame in frames]
        durations = [round(1000 * self.seconds * beat) for beat in beats]
        first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def _palette(typical: list[Image.Image]) -> Image.Image:
    """One for all pictures, so that nothing flickers and only what moves is stored."""
    stacked = Image.fromarray(np.vstack([np.asarray(picture) for picture in typical]))
    palette = stacked.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)
    # Rivals are told apart by colour alone, so theirs are kept exactly.
    exact = [channel for color in RIVALS for channel in ImageColor.getrgb(color)]
    palette.putpalette([*(palette.getpalette() or []), *exact])
    return palette


def check_format(path: Path) -> None:
    if path.suffix.lower() not in ("", ".gif"):
        raise InputError(f"an animation is a GIF, so end the name {path} in .gif")
