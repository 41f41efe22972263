"""Fits the bundled spiral, and places new points on the same scale."""

from pathlib import Path

import numpy as np

import midline

x = np.loadtxt(Path(__file__).with_name("spiral.csv"), delimiter=",", skiprows=1, usecols=(0, 1))
fit = midline.fit(x, columns=["x", "y"])
print(fit)

new = fit.curve.project([[0.8, 0.0], [3.0, 3.0]])
for position, distance, outlier in zip(new.position, new.distance, new.outlier, strict=True):
    print(f"position {position:.2f}, distance {distance:.2f}, outlier {outlier}")
