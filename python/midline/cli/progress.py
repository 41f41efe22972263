"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from midline._curves.progress import Step

_PATIENCE = 0.5
_STAGES = {"search": "trying starts", "smoothness": "choosing smoothness", "descent": "refining"}


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Callable[[Step], None] | None]:
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    bar = Progress(
        "{task.description:<19}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task, began = bar.add_task("", total=1), time.monotonic()

    def update(step: Step) -> None:
        bar.update(task, completed=step.fraction, description=_STAGES[step.stage])
        if time.monotonic() - began >= _PATIENCE:
            bar.start()

    try:
        yield update
    finally:
        bar.live.stop()
