"""Importing, pickling, printing, watching and interrupting."""

import ast
import gc
import pickle
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import midline
from midline import _core
from synthetic import assert_same_bits, cloud


def imported_by(code):
    script = f"import sys, midline; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_importing_loads_nothing_heavy():
    assert not imported_by("pass") & {"numpy", "midline._core"}


def test_fitting_needs_only_numpy():
    heavy = {"pandas", "polars", "sklearn", "scipy", "matplotlib", "duckdb", "rich", "typer"}
    assert not imported_by("from midline import *; fit([[0, 0], [1, 1]])") & heavy


def test_every_listed_name_exists():
    assert all(getattr(midline, name) for name in dir(midline))
    with pytest.raises(AttributeError, match="no attribute 'fitt'"):
        _ = midline.fitt


def test_the_stub_names_what_the_extension_has():
    def declared(node):
        names = {getattr(getattr(item, "target", None), "id", None): item for item in node.body}
        names |= {getattr(item, "name", None): item for item in node.body}
        return {name: item for name, item in names.items() if name and name[0] != "_"}

    def public(thing):
        return {name for name in vars(thing) if name[0] != "_"}

    stub = declared(ast.parse(Path(midline.__file__).with_name("_core.pyi").read_text()))
    assert set(stub) == public(_core)
    for name, node in stub.items():
        if isinstance(node, ast.ClassDef) and node.bases:
            members = {item.targets[0].id for item in node.body}
            assert members == set(getattr(_core, name).__members__)
        elif isinstance(node, ast.ClassDef):
            assert set(declared(node)) == public(getattr(_core, name))


def test_a_fit_pickles():
    fit = midline.fit(cloud()[0], columns=["a", "b"])
    copy = pickle.loads(pickle.dumps(fit))
    assert_same_bits(copy, fit)
    assert repr(copy) == repr(fit)
    np.testing.assert_array_equal(copy.projected, fit.projected)


def test_an_error_pickles_with_its_place():
    with pytest.raises(ValueError) as caught:
        midline.fit([[0, 0], [1, np.nan], [2, 2]], columns=["x", "y"])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.row, copy.column, str(copy)) == (1, 1, f'row 1, column "y": {copy.cause}')


def test_results_outlive_their_fit():
    x, _ = cloud()
    position, expected = midline.fit(x).position, midline.fit(x).position.copy()
    gc.collect()
    midline.fit(3 * x)
    np.testing.assert_array_equal(position, expected)


def test_repr_summarises_the_fit():
    fit = midline.fit(cloud()[0], columns=["a", "b"], df=6)
    for fact in ("Open", "robust loss", "400 rows", "2 columns (a, b)", fit.start, "Converged"):
        assert fact in repr(fit)


def test_progress_sees_the_same_steps_on_the_calling_thread_with_any_threads():
    def watch(threads):
        steps, callers = [], set()

        def record(step):
            steps.append(step)
            callers.add(threading.get_ident())

        fit = midline.fit(cloud("s_curve")[0], threads=threads, progress=record)
        assert callers == {threading.get_ident()}
        assert_same_bits(fit, midline.fit(cloud("s_curve")[0]))
        return [(s.stage, s.start, s.iteration, s.fraction, s.curve.length) for s in steps]

    steps = watch(1)
    assert steps == watch(3)
    stages, _, iterations, shares, _ = zip(*steps, strict=True)
    assert (stages[0], iterations[0], stages[-1]) == ("search", 0, "descent")
    assert [0, *shares, 1] == sorted([0, *shares, 1])


def test_raising_in_progress_cancels():
    def cancel(step):
        raise LookupError(step.stage)

    with pytest.raises(LookupError, match="search"):
        midline.fit(cloud()[0], progress=cancel)


def test_the_bar_goes_to_standard_error(capsys):
    midline.fit(cloud()[0], progress=True)
    out, err = capsys.readouterr()
    assert out == ""
    assert "100%" in err


@pytest.mark.parametrize("call", ["fit", "project", "lineages"])
def test_ctrl_c_interrupts_the_core(call):
    rng = np.random.default_rng(0)
    x = np.lib.stride_tricks.sliding_window_view(rng.normal(size=1_000_000), 100)
    work = {
        "fit": midline.fit,
        "project": midline.Curve.spline(x[:200]).project,
        "lineages": lambda rows: midline.lineages(rows, root=0),
    }[call]
    handled, done = Counter(), threading.Event()

    def press():  # can run only while the GIL is released
        while not done.wait(0.01):
            signal.raise_signal(signal.SIGINT)

    def handle(_, frame):  # runs twice within one call to the core only if that call polls
        if frame.f_globals["__name__"].startswith("midline") and not done.is_set():
            handled[frame.f_code, frame.f_lasti] += 1
            if max(handled.values()) == 2:
                done.set()
                raise KeyboardInterrupt

    previous, presser = signal.signal(signal.SIGINT, handle), threading.Thread(target=press)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work(x)
    finally:
        done.set()
        presser.join()
        signal.signal(signal.SIGINT, previous)
