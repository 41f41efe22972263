"""`midline diagnose` and `midline report`, and the report as headless Chromium shows it."""

import io
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import colormaps
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

import midline
from midline.cli import main
from synthetic import cloud

X, TRUTH = cloud(rows=200)
X[50] = X.mean(axis=0) + 0.9 * np.ptp(X, axis=0)
STAGE = np.where(TRUTH < 0.5, "day 2", "day 10")
FRAME = pl.DataFrame({"id": [f"s{i}" for i in range(200)], "x": X[:, 0], "y": X[:, 1]})
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.with_columns(stage=STAGE).write_csv("t.csv")


@pytest.fixture
def run(capsys):
    def run(words, *more, status=0):
        with pytest.raises(SystemExit) as stopped:
            main([*words.split(), *more])
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed

    return run


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "these tests need chromium on the path: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens r.html offline. Any error, dialog or request for another file fails the test."""
    page, troubles = browser.new_page(offline=True), []
    for event in ("pageerror", "console", "dialog", "request"):
        page.on(event, lambda trouble: troubles.append(getattr(trouble, "url", trouble)))
    address = Path("r.html").absolute().as_uri()

    def visit():
        page.goto(address)
        return page

    yield visit
    page.close()
    assert [t for t in troubles if t != address and not str(t).startswith("data:")] == []


def pixels_of(page, color):
    """The places on the first picture that have this colour, or a tint of it."""
    picture = imread(io.BytesIO(page.locator("canvas").screenshot()))[:, :, :3]
    return np.argwhere(np.abs(picture - color[:3]).max(axis=2) < 0.15)


def test_diagnose_prints_the_librarys_findings_with_the_files_lines(run):
    printed = " ".join(run("diagnose t.csv").out.split())
    diagnosis = midline.diagnose(X, midline.fit(X))
    for part in ('line 52 ("s50")', diagnosis.findings[0].message, diagnosis.starts[-1].name):
        assert part in printed
    assert 'line 52 ("s50")' in " ".join(run("fit t.csv").err.split())


@pytest.mark.parametrize(("name", "read"), [("o.csv", pl.read_csv), ("o.parquet", pl.read_parquet)])
def test_diagnose_writes_intervals_that_a_later_run_replaces(run, name, read):
    run(f"diagnose t.csv -o {name} --intervals --level 0.8 --replicates 30")
    rows, fit = read(name), midline.fit(X)
    expected = midline.bootstrap(X, fit, replicates=30).interval(0.8)
    np.testing.assert_array_equal(rows["position_lower", "position_upper"].to_numpy(), expected)
    assert "outliers" in rows["midline_findings"][50].split()
    assert rows["midline_findings"].null_count() > 150
    assert run(f"fit {name}").out == run("fit t.csv").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("diagnose t.csv --intervals", "needs -o"),
        ("diagnose t.csv --level 0.8", "need --intervals"),
        ("report t.csv -o r.html --level 95", "such as 0.9"),
        ("report t.csv -o r.html --replicates 99999999", "--replicates"),
        ("report t.csv -o r.html --color stag", 'Did you mean "stage"?'),
        ("report t.csv -o t.csv", "would replace the input"),
        ("report t.csv -o r.pdf", "in .html"),
        ("report t.csv -o absent/r.html", "folder does not exist"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(run, words, message):
    assert message in run(words, status=2).err
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


@pytest.mark.parametrize(
    ("color", "message"),
    [([1, 2], "each of the 200 rows"), ("stage", "only if x is a data frame")],
)
def test_a_bad_colour_is_refused(color, message):
    with pytest.raises(midline.InputError, match=message):
        midline.report(X, midline.fit(X), "r.html", color=color)


def test_the_verdict_comes_first_and_every_part_is_drawn(visit):
    diagnosis = midline.report(X, midline.fit(X), "r.html", replicates=30)
    page = visit()
    assert page.locator("h2").first.inner_text() == f"Trust: {diagnosis.trust}"
    assert page.locator(".finding strong").all_inner_texts() == [
        finding.message for finding in diagnosis.findings
    ]
    assert page.locator(".finding").count() + page.locator(".passed li").count() == 12
    pictures = {"starts": 1, "smoothing": 2, "convergence": 1, "residuals": 1, "columns": 2}
    for section, count in (pictures | {"uncertainty": 2}).items():
        boxes = [svg.bounding_box() for svg in page.locator(f"#{section} svg").all()]
        assert [box["height"] > 150 for box in boxes] == [True] * count
    names = page.locator("#starts td:first-child").all_inner_texts()
    assert [name.rstrip("*") for name in names] == [refit.name for refit in diagnosis.starts]
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_reader_colours_by_any_column_and_points_at_rows(run, visit):
    run("report t.csv -o r.html --replicates 30")
    page, orange = visit(), colormaps["tab10"](1)
    assert page.locator("#legend b").inner_text() == "position"
    page.select_option("#color", label="stage")
    assert page.locator("#legend span").all_inner_texts() == ["day 2", "day 10"]
    dots = pixels_of(page, orange)
    y, x = dots[len(dots) // 2].tolist()
    page.locator("canvas").hover(position={"x": x, "y": y})
    name, position, *_, stage = page.locator("#tip").inner_text().splitlines()
    row = int(name.removeprefix("s"))
    assert (stage, STAGE[row]) == ("stage: day 10", "day 10")
    assert float(position.split()[1]) == pytest.approx(midline.fit(X).position[row], abs=1e-3)


def test_the_reader_rings_a_findings_rows_and_zooms(run, visit):
    run("report t.csv -o r.html --replicates 30")
    page, red = visit(), np.array([214, 39, 40]) / 255
    before = len(pixels_of(page, red))
    page.get_by_text("show the rows").first.click()
    assert len(pixels_of(page, red)) > before
    canvas = page.locator("canvas")
    box = {"source_position": {"x": 400, "y": 200}, "target_position": {"x": 500, "y": 260}}
    canvas.drag_to(canvas, **box)
    assert int(page.locator("#beyond").inner_text().split()[-1].rstrip(".")) > 100
    canvas.click()
    assert page.locator("#beyond").inner_text() == ""


def test_the_printed_command_makes_the_same_report(run, visit):
    flags = "--standardize --df 6 --root s3 --loss squared --color stage --replicates 30 --header"
    run(f"report t.csv -o r.html {flags} --title", "It's a $title")
    first, command = Path("r.html").read_bytes(), visit().locator("pre").inner_text()
    Path("r.html").unlink()
    run(*shlex.split(command)[1:])
    assert Path("r.html").read_bytes() == first


def test_the_printed_call_makes_the_same_fit(visit):
    weights = np.linspace(1, 2, 200)
    fit = midline.fit(X, weights, penalty=0.1, root=[3, 4], starts=["tree"], seed=2)
    midline.report(X, fit, "r.html", replicates=30)
    names = {"midline": midline, "x": X, "weights": weights}
    exec(visit().locator("pre").inner_text(), names)
    assert names["fit"].curve.to_json() == fit.curve.to_json()


def test_users_text_stays_text(visit):
    maths, template = r"$\oops$ & 温度", "{{ 6 * 7 }}<!--"
    frame = pd.DataFrame({MARKUP: X[:, 0] * 1000, maths: X[:, 1], template: MARKUP})
    fit = midline.fit(frame, columns=[MARKUP, maths])
    midline.report(frame, fit, "r.html", color=template, title=MARKUP, replicates=30)
    page = visit()
    assert page.locator("h1").inner_text() == MARKUP
    assert page.locator("#legend > *").all_inner_texts() == [template, MARKUP]
    assert {MARKUP, maths} <= set(page.locator("#columns text").all_text_contents())
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_colours_of_any_type_keep_their_values(visit):
    color = {
        "stamp": 1.7e9 + np.arange(200),
        "gaps": [None, *[2.5] * 199],
        "flag": TRUTH > 0.5,
        "date": np.repeat(np.array(["2020-01-01", "NaT"], "M8[D]"), 100),
        "name": pl.Series([None, *"ab" * 99, "a"]),
    }
    midline.report(X, midline.fit(X), "r.html", color=color, replicates=30)
    page = visit()
    for name, legend in {
        "stamp": ["1700000000", "", "1700000199"],
        "gaps": ["2.5", "", "2.5", "missing"],
        "flag": ["False", "True"],
        "date": ["(missing)", "2020-01-01"],
        "name": ["(missing)", "a", "b"],
    }.items():
        page.select_option("#color", label=name)
        assert page.locator("#legend span").all_inner_texts() == legend


@pytest.mark.parametrize(
    ("x", "options"),
    [
        (cloud("circle", rows=200)[0], {"closed": True}),
        (X[:, :1], {}),
        (np.outer(np.arange(30.0), [1, 2, 3]), {}),
        (np.r_[X, [[np.nan, 0]]], {"missing": "drop"}),
        (np.r_[X, [[np.nan, 0]]], {"missing": "partial"}),
    ],
    ids=["loop", "one column", "exact line", "dropped", "partial"],
)
def test_awkward_fits_are_drawn(visit, x, options):
    midline.report(x, midline.fit(x, **options), "r.html", replicates=30)
    page = visit()
    assert len(pixels_of(page, colormaps["viridis"](0.5))) > 20
    assert "nan" not in page.locator("body").inner_text().lower().split()


def test_many_rows_columns_and_colours_stay_under_5_mb(visit):
    rng = np.random.default_rng(0)
    t = rng.uniform(-1, 1, 40_000)
    x = np.c_[t, t**2] @ rng.normal(size=(2, 14)) + rng.normal(0, 0.2, (len(t), 14))
    color = {f"gene {i}": rng.normal(size=len(t)) for i in range(20)}
    midline.report(x, midline.fit(x, df=5), "r.html", color=color, replicates=20)
    assert Path("r.html").stat().st_size < 5e6
    assert "a random 10,000 rows" in visit().locator("#curve").inner_text()
