"""Watching a fit as it runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from midline import _core
from midline._curves.curve import Curve
from midline._errors import InputError
from midline._input.arrays import Names

Stage: TypeAlias = Literal["search", "smoothness", "descent"]


@dataclass(frozen=True)
class Step:
    """One update of one curve, as the `progress` function of `midline.fit` is given it.

    Attributes:
        stage: "search" while the starts compete, "smoothness" while the best try other amounts of
            smoothing, and "descent" while the winner is refined on all the rows.
        start: The name of the start that this curve grew from.
        iteration: Counts that start's updates through all stages. 0 is the start itself.
        fraction: A rough share of the work done, from 0 to 1. It never falls.
        curve: The `midline.Curve` after the update.
    """

    stage: Stage
    start: str
    iteration: int
    fraction: float
    curve: Curve


Progress: TypeAlias = Callable[[Step], object] | bool | None


@contextmanager
def observer(
    progress: Progress, columns: Names | None
) -> Iterator[Callable[[_core.Step], object] | None]:
    """The function that the core calls at each step, for a user's `progress` option."""
    if progress is None or progress is False:
        yield None
    elif progress is True:
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), redirect_stdout=False) as bar:
            task = bar.add_task("search", total=1)
            yield lambda step: bar.update(
                task, completed=step.fraction, description=step.stage.name
            )
            bar.update(task, completed=1)
    elif callable(progress):
        yield lambda step: progress(_step(step, columns))
    else:
        raise InputError(f"progress must be True or a function that takes a Step, not {progress!r}")


def _step(step: _core.Step, columns: Names | None) -> Step:
    stage = cast(Stage, step.stage.name)
    return Step(stage, step.start, step.iteration, step.fraction, Curve(step.curve, columns))
