"""Draws the picture of tracks.md from its own code: python docs/pictures/tracks.py"""

import re
from contextlib import chdir
from pathlib import Path
from typing import Any

from matplotlib import pyplot

import midline

HERE = Path(__file__).resolve().parent
text = (HERE.parent / "tracks.md").read_text(encoding="utf-8")
names: dict[str, Any] = {}
with chdir(HERE):
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)

figure, (above, below) = pyplot.subplots(
    2, figsize=(7.5, 6.5), height_ratios=(2, 1), layout="constrained"
)
midline.plot.curve(names["water"], names["river"], ax=above)
profile = names["profile"]
below.plot(profile.position, profile.width, color="black", lw=1, label="profile")
below.plot([0, 5000], [30, 80], "--", color="grey", label="the channel")
below.set(xlabel="position (m)", ylabel="width (m)", ylim=(0, 90))
below.spines[["top", "right"]].set_visible(False)
below.legend(frameon=False)
figure.savefig(HERE / "river.png")
