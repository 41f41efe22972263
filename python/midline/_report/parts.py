"""What the page takes from a curve or from lineages."""

from typing import Any, NamedTuple

from midline._input.arrays import Floats
from midline.plot._scene import Scene, Shown


class Parts(NamedTuple):
    """
    Attributes:
        template, values: The file that extends page.html, and what it alone needs.
        checks: For each kind of finding that was looked for: what it means to have none, and the
            section that shows it.
        view: The sample of rows that is drawn.
        shown, interval: Those rows and some of each finding's, and the bounds on their positions.
    """

    template: str
    values: dict[str, Any]
    checks: dict[str, tuple[str, str]]
    view: Scene
    shown: Shown
    interval: Floats
