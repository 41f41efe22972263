"""`midline fit --classic` gives what `midline.classic` does."""

import numpy as np
import polars as pl
import pytest

from midline import Curve
from midline.classic import principal_curve
from midline.cli import main
from synthetic import cloud

X = cloud(rows=120)[0][:, :2]
W = np.arange(120) % 3


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"x": X[:, 0], "y": X[:, 1], "w": W}).write_csv("t.csv")
    pl.DataFrame({"y": X[:2, 1], "x": X[:2, 0]}).write_csv("start.csv")


def status(words):
    with pytest.raises(SystemExit) as stopped:
        main(f"fit t.csv --columns x,y -o out.csv {words}".split())
    return stopped.value.code


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("", {}),
        ("--df 7 --approx-points 30 --stretch 0", {"df": 7, "approx_points": 30, "stretch": 0}),
        ("--spar 0.9 --weights w", {"spar": 0.9, "w": W}),
        ("--smoother lowess --span 0.3", {"smoother": "lowess", "f": 0.3}),
        ("--closed", {"smoother": "periodic_lowess"}),
        ("--start start.csv --max-iter 2 --tol 0", {"start": X[:2], "maxit": 2, "thresh": 0}),
    ],
)
def test_positions_are_lambda(words, options):
    assert status(f"--classic {words}") == 0
    rows, fit = pl.read_csv("out.csv"), principal_curve(X, **options)
    np.testing.assert_allclose(rows["position"], fit.lambda_, atol=1e-9)
    np.testing.assert_allclose(rows["distance"] ** 2, fit.dist_ind, atol=1e-9)


def test_the_saved_curve_holds_the_projections(tmp_path):
    assert status("--classic --textbook --standardize --save c.json --plot c.png") == 0
    scale = X.std(axis=0, ddof=1)
    feet = Curve.load("c.json")(pl.read_csv("out.csv")["position"].to_numpy())
    np.testing.assert_allclose(feet, principal_curve(X / scale, textbook=True).s * scale, atol=1e-8)
    assert (tmp_path / "c.png").exists()


def test_a_missing_value_is_named_or_dropped(capsys):
    pl.DataFrame({"x": X[:, 0], "y": [None, *X[1:, 1]]}).write_csv("t.csv")
    assert status("--classic") == 2
    assert 'line 2, column "y"' in capsys.readouterr().err
    assert status("--classic --missing drop") == 0
    position = pl.read_csv("out.csv")["position"].to_numpy()
    np.testing.assert_allclose(position, [np.nan, *principal_curve(X[1:]).lambda_], atol=1e-9)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--stretch 0", "--stretch needs --classic"),
        ("--classic --root 1", "--root belongs to the default fit"),
        ("--classic --closed --df 4", "--df does not apply"),
        ("--classic --start tree", "one --start"),
        ("--classic --smoother lowess --span 0", "--span must be"),
        ("--classic --textbook --approx-points 9", "--approx-points has no use"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(words, message, capsys):
    assert status(words) == 2
    assert message in capsys.readouterr().err
