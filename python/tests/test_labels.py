"""Labels on a Series, a dict or a column are honoured, or refused with a way out."""

import warnings

import numpy as np
import pandas as pd
import pytest

import midline
from midline import FitWarning, InputError
from synthetic import cloud

FRAME = pd.DataFrame(cloud(rows=40)[0], columns=["a", "b"])
QUICK = {"df": 3, "starts": "pca"}
WEIGHTS = pd.Series(np.linspace(1, 2, 40))


@pytest.mark.parametrize(
    "pin", [{"b": 1, "a": -1}, pd.Series({"b": 1, "note": "s", "a": -1}), pd.Series([-1, 1])]
)
def test_a_pin_is_matched_by_name(pin):
    np.testing.assert_allclose(midline.fit(FRAME, pin_start=pin, **QUICK).curve(0), [-1, 1])


def test_a_pin_that_cannot_be_matched_is_refused():
    with pytest.raises(InputError, match=r'pin_end .* for "b"\. It has "a", "c"'):
        midline.fit(FRAME, pin_end=pd.Series({"a": 0, "c": 1}))
    with pytest.raises(InputError, match="columns="):
        midline.fit(FRAME.to_numpy(), pin_end={"a": 0, "b": 1})


@pytest.mark.parametrize(
    "call",
    [
        lambda x: midline.fit(x, WEIGHTS),
        lambda x: midline.fit(x, root=WEIGHTS > 1.9),
        lambda x: midline.PrincipalCurve().fit(x, weights=WEIGHTS),
        lambda x: midline.criterion(x, midline.Curve.polyline(x), 1, WEIGHTS),
        lambda x: midline.classic.principal_curve(x, w=WEIGHTS),
        lambda x: midline.plot.curve(x, midline.Curve.polyline(x), color=WEIGHTS),
    ],
)
def test_a_series_with_another_index_is_refused(call):
    with pytest.raises(InputError, match=r"index of \w+ differs.*\.loc\[x\.index\]"):
        call(FRAME[::-1])


def test_a_series_with_the_frames_index_is_taken():
    x = FRAME[::-1]
    end = int(x["a"].argmin())
    fit = midline.fit(x, WEIGHTS.loc[x.index], root=pd.Series([end]), **QUICK)
    np.testing.assert_array_equal(fit.weights, WEIGHTS.to_numpy()[::-1])
    assert fit.options["root"] == (end,)


@pytest.mark.parametrize("name", ["sample_id", "cell.id", "UID", "cellID", "Sample No"])
def test_an_identifier_among_the_coordinates_gives_a_warning(name):
    with pytest.warns(FitWarning, match=f'"{name}" looks like an identifier.*columns=') as caught:
        midline.fit(FRAME.assign(**{name: np.arange(40) % 7}), **QUICK)
    assert caught[0].filename == __file__


def test_measurements_and_chosen_columns_give_no_warning():
    x = FRAME.assign(lipid=np.arange(40) % 2, ACID=np.arange(40) % 3, x_id=WEIGHTS)
    with warnings.catch_warnings(action="error"):
        assert midline.fit(x, **QUICK).curve.dimensions == 5
        assert midline.fit(x.assign(id=1), columns=["a", "id"], **QUICK).curve.dimensions == 2


def test_mistakes_with_a_frame_name_the_way_out():
    with pytest.raises(InputError, match=r'column "site": .* columns='):
        midline.fit(FRAME.assign(site="north"))
    with pytest.raises(InputError, match=r"Pass the column itself, as in x\['a'\]"):
        midline.fit(FRAME, weights="a")
    with pytest.raises(InputError, match=r'^the table lacks the column "b"'):
        midline.Curve.polyline(FRAME).project(FRAME[["a"]])
