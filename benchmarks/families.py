"""More known curves, unlike those in shapes.py, to show that the method is not tuned to those.

    for case in shapes.suite(seed=1, shapes=families.FAMILIES): ...

No curve crosses itself, and its strands stay several noise widths apart, so each can be recovered.
"""

import numpy as np
from scipy.interpolate import CubicSpline

from shapes import TURN, Shape, polar


def steered(heading: np.ndarray, length: float) -> np.ndarray:
    """The plane curve that has these headings at even steps."""
    return np.cumsum(polar(length / len(heading), heading / TURN), axis=0)


def clothoid(u: np.ndarray) -> np.ndarray:
    """A straight middle that curls ever tighter towards both ends."""
    heading = 1.1 * TURN / 2 * (2 * u - 1) ** 2
    return steered(heading, length=6)


def meander(u: np.ndarray) -> np.ndarray:
    """A river whose heading swings past a right angle, so it is no function of any direction."""
    heading = 1.75 * np.sin(2.5 * TURN * u)
    return steered(heading, length=12)


def chirp(u: np.ndarray) -> np.ndarray:
    """Waves that shorten and fade: no one smoothness suits both ends."""
    return np.column_stack([5 * u, (1 - 0.6 * u) * np.sin(TURN * (0.5 * u + 2.5 * u**2))])


def elbow(u: np.ndarray) -> np.ndarray:
    """Three straight legs of unequal length, at right angles in space."""
    knots = [0, 0.5, 0.7, 1]
    corners = np.array([[0, 0, 0], [2.5, 0, 0], [2.5, 1, 0], [2.5, 1, 1.5]])
    return np.column_stack([np.interp(u, knots, column) for column in corners.T])


def crook(u: np.ndarray) -> np.ndarray:
    """A long shaft with a small hook at one end."""
    angle = 1.2 * np.pi * np.clip((u - 0.7) / 0.3, 0, 1)
    return np.column_stack([5 * np.minimum(u, 0.7) + 0.4 * np.sin(angle), 0.4 * -np.cos(angle)])


def cascade(u: np.ndarray) -> np.ndarray:
    """Twelve species or genes, each rising and falling in turn."""
    return np.asarray(np.exp(-(((u[:, None] - np.linspace(0, 1, 12)) / 0.12) ** 2)))


def switches(u: np.ndarray) -> np.ndarray:
    """Twenty genes that each switch on or off once, some sharply."""
    rng = np.random.default_rng(20)
    when, width = rng.uniform(0.05, 0.95, 20), rng.uniform(0.03, 0.15, 20)
    return np.asarray(rng.choice([-0.5, 0.5], 20) * np.tanh((u[:, None] - when) / width))


def wander(u: np.ndarray) -> np.ndarray:
    """A smooth random walk in five dimensions."""
    steps = np.random.default_rng(5).normal(size=(10, 5))
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    return np.asarray(CubicSpline(np.linspace(0, 1, 10), steps.cumsum(axis=0))(u))


def racetrack(u: np.ndarray) -> np.ndarray:
    """A loop six times as long as it is wide."""
    return np.column_stack([3 * np.cos(TURN * u), 0.5 * np.tanh(3 * np.sin(TURN * u))])


def bean(u: np.ndarray) -> np.ndarray:
    """A loop bent into a C, so that its centre lies outside it."""
    return polar(1.3 + 0.4 * np.sin(TURN * u), 0.33 * np.cos(TURN * u))


def trefoil(u: np.ndarray) -> np.ndarray:
    """A knot: every flat view of it crosses itself."""
    return np.column_stack([polar(2 + np.cos(3 * TURN * u), 2 * u), np.sin(3 * TURN * u)])


def cycle(u: np.ndarray) -> np.ndarray:
    """Sixteen genes that each peak once in a cycle."""
    return np.asarray(np.exp(3 * (np.cos(TURN * (u[:, None] - np.arange(16) / 16)) - 1)))


FAMILIES = {
    "clothoid": Shape(clothoid, 0.05),
    "meander": Shape(meander, 0.07),
    "chirp": Shape(chirp, 0.05),
    "elbow": Shape(elbow, 0.1),
    "crook": Shape(crook, 0.06),
    "cone": Shape(lambda u: np.c_[polar(1.5 - u, 2.5 * u), 2 * u], 0.07),
    "cascade": Shape(cascade, 0.1),
    "switches": Shape(switches, 0.1),
    "wander": Shape(wander, 0.1),
    "racetrack": Shape(racetrack, 0.08, closed=True),
    "bean": Shape(bean, 0.06, closed=True),
    "saddle": Shape(lambda u: np.c_[polar(1.0, u), np.cos(2 * TURN * u)], 0.1, closed=True),
    "trefoil": Shape(trefoil, 0.15, closed=True),
    "cycle": Shape(cycle, 0.12, closed=True),
}
