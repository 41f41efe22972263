"""The commands, from their arguments to their files and messages."""

import errno
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import midline
from synthetic import cloud, rho

X, TRUTH = cloud(rows=80)
FRAME = pl.DataFrame({"id": [f"s{i}" for i in range(80)], "x": X[:, 0], "y": X[:, 1]})
COMMAND = [sys.executable, "-m", "midline"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("t.csv")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_fit_adds_the_librarys_results_and_sums_them_up(run):
    fit, done = midline.fit(X), run("fit t.csv")
    results = {"position": fit.position, "distance": fit.distance, "outlier": fit.outlier}
    assert done.rows.equals(FRAME.hstack(pl.DataFrame(results)))
    assert rho(fit.position, TRUTH) > 0.95
    for fact in ("80 rows", "x, y", fit.start, f"df {fit.df:.1f}", "robust", fit.stop_reason):
        assert fact in done.err
    assert run("fit t.csv --quiet").err == ""


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        ("--closed --seed 3", {"closed": True, "seed": 3}),
        ("--df 4 --loss squared --threads 1", {"df": 4, "loss": "squared"}),
        (
            "--penalty 0.1 --standardize --tol 0.01",
            {"penalty": 0.1, "standardize": True, "tol": 0.01},
        ),
        ("--start pca,tree --max-iter 1", {"starts": ["pca", "tree"], "max_iter": 1}),
        ("--pin-start -1,0.5 --pin-end 1,0", {"pin_start": [-1, 0.5], "pin_end": [1, 0]}),
    ],
)
def test_options_reach_the_fit(run, flags, arguments):
    expected = midline.fit(X, **arguments).position
    np.testing.assert_array_equal(run(f"fit t.csv {flags}").rows["position"], expected)


def test_weights_are_no_coordinate(run):
    weights = np.arange(80) % 3
    FRAME.with_columns(w=weights).write_csv("t.csv")
    expected = midline.fit(X, weights).position
    np.testing.assert_array_equal(run("fit t.csv --weights w").rows["position"], expected)


@pytest.mark.parametrize("row", [int(TRUTH.argmin()), int(TRUTH.argmax())])
@pytest.mark.parametrize("root", ["s{0}", "{1}", "row={1}", "id=s{0}"])
def test_root_names_a_row(run, root, row):
    position = run("fit t.csv --df 5 --root", root.format(row, row + 1)).rows["position"]
    assert position[row] < 0.2 * position.max()


def test_a_root_that_could_be_a_number_or_an_id_is_refused(run):
    FRAME.with_columns(id=np.arange(80)).write_csv("t.csv")
    assert "--root row=5 or --root id=5" in run("fit t.csv --root 5").err


def test_a_start_file_is_matched_by_name(run):
    curve = midline.fit(X, columns=["x", "y"]).curve
    curve.save("start.json")
    pl.DataFrame({"y": curve.vertices[:, 1], "x": curve.vertices[:, 0]}).write_csv("start.csv")
    expected = midline.fit(X, starts=[curve.vertices]).position
    for name in ("start.json", "start.csv"):
        np.testing.assert_array_equal(run("fit t.csv --start", name).rows["position"], expected)


def test_project_matches_columns_by_name(run):
    fitted = run("fit t.csv --save c.json").rows["position"]
    FRAME.select("y", other=1.5, X="x").write_parquet("new.parquet")
    assert run("project c.json new.parquet").rows["position"].equals(fitted)

    FRAME.select(north="y", east="x").write_csv("renamed.csv")
    assert 'lacks the curve\'s columns "x", "y"' in run("project c.json renamed.csv").err
    assert run("project c.json renamed.csv --columns east,north").rows["position"].equals(fitted)


def test_columns_without_names_are_taken_in_order(run):
    np.save("t.npy", X)
    np.save("wide.npy", np.hstack([X, X]))
    fitted = run("fit t.npy --save c.json").rows["position"]
    assert run("project c.json t.csv").rows["position"].equals(fitted)
    assert "the curve has 2 columns" in run("project c.json wide.npy").err


@pytest.mark.parametrize("name", ["o.csv", "o.tsv.gz", "o.parquet"])
def test_a_second_run_on_the_output_changes_nothing(run, name):
    run("fit t.csv -o", name)
    again = run(f"fit {name} -o {name}")
    assert "replaced the earlier position" in again.err
    assert run("fit", name).out == run("fit t.csv").out


def test_a_users_own_position_is_kept(run):
    FRAME.rename({"y": "position"}).write_csv("t.csv")
    done = run("fit t.csv --save c.json -o o.csv -q")
    written = pl.read_csv("o.csv")
    assert written["input_position"].equals(FRAME["y"])
    assert '"position" is written as "input_position"' in done.err
    assert run("project c.json o.csv").rows.equals(written)
    assert run("fit o.csv").rows.equals(written)


def test_missing_values_are_refused_dropped_or_placed(run):
    Path("t.csv").write_text("A title\n" + FRAME.write_csv() + "\ngap,0.1,NA\n")
    refused = run("fit t.csv").err
    assert 't.csv, line 84, column "y"' in refused
    assert "--missing drop" in refused
    assert run("fit t.csv --missing drop").out.endswith("\ngap,0.1,NA,,,\n")
    assert run("fit t.csv --missing partial").out.endswith(("true\n", "false\n"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit absent.csv", "cannot read absent.csv"),
        ("fit .", "cannot read ."),
        ("fit inf.csv", 'inf.csv, line 3, column "y": the value is infinite'),
        ("fit one.csv", "two distinct rows"),
        ("fit t.csv --df 4 --penalty 1", "--df or --penalty"),
        ("fit t.csv --df 1", "--df must"),
        ("fit t.csv --max-iter 99999999", "--max-iter must"),
        ("fit t.csv --closed --pin-end 0,0", "pin"),
        ("fit t.csv --columns x --ignore y", "--columns or --ignore"),
        ("fit t.csv --columns x,x", "twice"),
        ("fit t.csv --columns id", 'line 2, column "id": "s0" is not a number'),
        ("fit t.csv --ignore z", 'no column "z"'),
        ("fit t.csv --weights x", 'column "x": a weight must'),
        ("fit t.csv --weights x --columns x,y", "both a coordinate and the weights"),
        ("fit t.csv --root 81", "from 1 to 80"),
        ("fit t.csv --root nobody", 'no row is named "nobody"'),
        ("fit t.csv --pin-start 1", 'a number for each of "x", "y"'),
        ("fit t.csv --start pcb", "neither a file nor"),
        ("fit t.csv --start inf.csv", "Error: inf.csv"),
        ("fit t.csv --sep ab", "--sep must"),
        ("fit t.csv --encoding klingon", "unknown"),
        ("fit t.csv --sheet one", "--sheet is for"),
        ("fit t.csv --color x", "needs --plot"),
        ("fit t.csv --save t.csv", "would replace the input"),
        ("fit t.csv --save old.csv", "both name"),
        ("fit absent.csv --plot no/p.png", "its folder does not exist"),
        ("fit absent.csv --plot p.doc", "cannot draw"),
        ("fit absent.csv -o o.xlsx", "cannot write a table"),
        ("fit titled.csv -o titled.csv", "Choose another name"),
        ("project t.csv t.csv", "not a curve file"),
        ("project absent.json t.csv", "cannot read absent.json"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, words, message):
    Path("inf.csv").write_text("x,y\n1,2\n2,inf\n3,4\n")
    Path("one.csv").write_text("x,y\n1,2\n")
    Path("titled.csv").write_text("A title\n" + FRAME.write_csv())
    Path("old.csv").write_text("before")
    before = files()
    done = run(words if " -o " in words else f"{words} -o old.csv")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert files() == before


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "Disk full"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failure_in_the_last_output_changes_none(run, monkeypatch, failure, status):
    def fail(curve):
        raise failure

    monkeypatch.setattr(midline.Curve, "to_json", fail)
    for name in ("o.csv", "p.png", "c.json"):
        Path(name).write_text("before")
    before = files()
    assert run("fit t.csv -o o.csv --plot p.png --save c.json").status == status
    assert files() == before


def test_a_full_disk_is_reported_with_the_outputs_name():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    np.save("t.npy", X)
    before = files()
    # -B, because the limit would cut Python's cached bytecode short as well.
    arguments = [sys.executable, "-B", "-m", "midline", "fit", "t.npy", "-o", "t.csv"]
    done = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=limit, check=False)
    assert (done.returncode, done.stderr) == (1, "Error: cannot write t.csv: File too large.\n")
    assert files() == before


def test_users_text_stays_text_in_the_summary_and_the_picture(run):
    name, maths = "[red]it's $\\a$ *.csv", "$\\frac{$ [/bold]"
    Path(name).write_text(FRAME.rename({"x": maths}).write_csv())
    done = run("fit --plot p.svg -o", name + ".csv", "--color", maths, name)
    assert done.status == 0
    assert name in done.err
    assert maths in done.err
    assert Path("p.svg").read_text().count(maths) == 2


def test_standard_input_to_standard_output_is_utf8_in_any_locale():
    text = FRAME.rename({"x": "Größe"}).write_csv(separator=";", decimal_comma=True)
    done = subprocess.run(
        [*COMMAND, "fit", "-"],
        input=text.encode("utf-16"),
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert pl.read_csv(done.stdout)["Größe"].equals(FRAME["x"])


def test_a_reader_that_leaves_early_is_no_failure():
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [*COMMAND, "fit", "t.csv", "-q", "--save", "c.json"]
    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert midline.Curve.load("c.json").columns == ("x", "y")


def test_termination_leaves_no_scratch_files(run, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("midline._core.fit", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert run("fit t.csv -o o.csv").status == 130
    assert list(files()) == ["t.csv"]


def test_a_long_run_shows_a_bar_only_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("midline.cli.progress._PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert "trying starts" not in run("fit t.csv").err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "trying starts" in run("fit t.csv").err


def loaded_by(line):
    arguments = [sys.executable, "-X", "importtime", "-m", "midline", *line.split()]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_plain_fit_loads_no_library_that_it_does_not_use(suffix):
    FRAME.write_parquet("t.parquet")
    loaded = loaded_by(f"fit t.{suffix} -o out.{suffix}")
    assert not loaded & {"bs4", "pandas", "scipy", "matplotlib"}


def test_help_loads_nothing_heavy():
    loaded = loaded_by("fit --help")
    assert "typer" in loaded
    assert not loaded & {"numpy", "duckdb", "matplotlib", "rich", "midline._core"}


def test_the_manual_lists_every_option(run):
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    flags = {word.strip(",.") for word in run("fit --help").out.split() if word.startswith("--")}
    assert {flag for flag in flags if flag not in manual} == set()
