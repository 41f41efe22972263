"""Runs a peer for peers.py, in the peers' own environment: python peer.py NAME.

It reads a pickled (rows, closed) for each fit, and writes back (seconds, vertices, positions).
"""

import contextlib
import pickle
import sys
import time

import numpy as np

NODES = 50

_Found = tuple[np.ndarray, np.ndarray | None]


def elpigraph_curve(x: np.ndarray, closed: bool) -> _Found:
    import elpigraph

    fit = (
        elpigraph.computeElasticPrincipalCircle
        if closed
        else elpigraph.computeElasticPrincipalCurve
    )
    [graph] = fit(x, NumNodes=NODES)
    nodes = graph["NodePositions"]
    neighbours: list[set[int]] = [set() for _ in nodes]
    for a, b in graph["Edges"][0]:
        neighbours[a].add(b)
        neighbours[b].add(a)
    path = [min(range(len(nodes)), key=lambda node: len(neighbours[node]))]
    while onward := neighbours[path[-1]] - set(path):
        path.append(min(onward))
    return nodes[path + path[:1] * closed], None


def pcurvepy2_curve(x: np.ndarray, closed: bool) -> _Found:
    import pcurvepy2

    curve = pcurvepy2.PrincipalCurve()
    # Its own start works only on rows that are already in order along the first component.
    centre = x.mean(axis=0)
    axis = np.linalg.svd(x - centre, full_matrices=False)[2][0]
    curve.fit(x, initial_points=centre + np.outer(np.sort((x - centre) @ axis), axis))
    return curve.points_interp[curve.order], curve.pseudotimes_interp


def main() -> None:
    fit = {"elpigraph": elpigraph_curve, "pcurvepy2": pcurvepy2_curve}[sys.argv[1]]
    while True:
        try:
            x, closed = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        began = time.perf_counter()
        with contextlib.redirect_stdout(sys.stderr):
            vertices, position = fit(x, closed)
        pickle.dump((time.perf_counter() - began, vertices, position), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
