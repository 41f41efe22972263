"""Parquet, .npy and .xlsx, and what is written back."""

import gzip
import json
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import polars as pl
import pytest

from midline import InputError
from midline.tables import ReadOptions, output_format, read_table, select, write_table

POINTS = [[0.5, -1.25], [1.5, 2.75], [-2.25, 3.0]]


def read(path, columns=(), **options):
    with read_table(path, ReadOptions(**options)) as table:
        return select(table, columns)


def rewrite(source, target):
    with read_table(source) as table:
        results = {"position": np.arange(table.rows) / 2}
        write_table(table, results, target, output_format(target))
        return table


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_of_any_layout(tmp_path, dtype, order):
    np.save(tmp_path / "t.npy", np.array(POINTS, dtype=dtype, order=order))
    assert read(tmp_path / "t.npy").points.tolist() == POINTS
    rewrite(tmp_path / "t.npy", tmp_path / "o.csv")
    assert pl.read_csv(tmp_path / "o.csv").row(1) == (1.5, 2.75, 0.5)


def test_npy_records_have_names(tmp_path):
    np.save(tmp_path / "t.npy", np.rec.fromarrays([["a", "b"], [1, 2], [0.5, 3]], names="s,x,y"))
    assert read(tmp_path / "t.npy").names == ("x", "y")
    rewrite(tmp_path / "t.npy", tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_text() == "s,x,y,position\na,1,0.5,0.0\nb,2,3.0,0.5\n"


@pytest.mark.parametrize(
    "array", [np.zeros((2, 2, 2)), np.zeros((0, 2)), np.ones((2, 2), complex), np.array([{}, {}])]
)
def test_npy_that_is_no_table_is_refused(tmp_path, array):
    np.save(tmp_path / "t.npy", array)
    with pytest.raises(InputError, match=r"t\.npy"):
        read(tmp_path / "t.npy")


def test_parquet_keeps_every_type_and_name(tmp_path):
    frame = pl.DataFrame(
        {
            "nested": [{"a": 1, "b": [2]}, {"a": 3, "b": []}],
            'x"; DROP TABLE t; --': pl.Series([1, None], dtype=pl.UInt8),
            "c0": [Decimal("1.5"), Decimal("2.5")],
            "day": [date(2024, 3, 1), None],
            "cluster": ["1", "2"],
            "flag": [True, False],
        }
    )
    frame.write_parquet(tmp_path / "t.parquet")
    found = read(tmp_path / "t.parquet")
    np.testing.assert_array_equal(found.points, [[1, 1.5], [np.nan, 2.5]])
    assert "stored as text" in found.table.warnings[0]
    assert read(tmp_path / "t.parquet", ["cluster"]).points.tolist() == [[1], [2]]
    rewrite(tmp_path / "t.parquet", tmp_path / "o.parquet")
    assert pl.read_parquet(tmp_path / "o.parquet").drop("position").equals(frame)


def test_a_pandas_index_stays_row_names_in_parquet(tmp_path):
    metadata = {"pandas": json.dumps({"index_columns": ["it's"]})}
    pl.DataFrame({"x": [1, 2], "it's": [3, 4]}).write_parquet(tmp_path / "t", metadata=metadata)
    rewrite(tmp_path / "t", tmp_path / "o.parquet")
    assert read(tmp_path / "o.parquet").names == ("x", "position")


def test_a_name_is_no_glob(tmp_path):
    folder = tmp_path / "key=1"
    folder.mkdir()
    for name, value in (("it's [a]*.parquet", 1.0), ("it's a.parquet", 2.0)):
        with (folder / name).open("wb") as file:
            pl.DataFrame({"x": [value]}).write_parquet(file)
    assert read(folder / "it's [a]*.parquet").points.tolist() == [[1]]


@pytest.mark.parametrize("name", ["t.parquet", "t.npy", "t.xlsx"])
def test_a_file_cut_short_is_refused(tmp_path, name):
    pl.DataFrame(POINTS, orient="row").write_parquet(tmp_path / "t.parquet")
    np.save(tmp_path / "t.npy", POINTS)
    workbook(tmp_path / "t.xlsx", data=POINTS)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-30])
    with pytest.raises(InputError, match=f"{name} is"):
        read(tmp_path / name)


def test_a_workbook_gives_its_first_table(tmp_path):
    rows = [["Core 7"], [], [None, "x", "y"], *([None, *row] for row in POINTS)]
    path = workbook(tmp_path / "t.xlsx", notes=[["Read me"]], data=rows, more=[["z"], [1], [2]])
    found = read(path)
    assert (found.names, found.points.tolist()) == (("x", "y"), POINTS)
    assert "--sheet" in found.table.warnings[0]
    assert read(path, sheet="more").names == ("z",)
    with pytest.raises(InputError, match='It has "notes", "data", "more"'):
        read(path, sheet="other")


def test_a_workbook_names_its_own_rows(tmp_path):
    rows = [["note", "x"], ["two\nlines", 1], [], ["a", 2], ["b", "oops"]]
    with pytest.raises(InputError, match='row 5, column "x"'):
        read(workbook(tmp_path / "t.xlsx", data=rows))


def test_text_passes_through_and_numbers_get_points(tmp_path):
    (tmp_path / "t.csv").write_bytes(
        ';zip;note;x;y\n1,0;007;"=1+1; ""é""";1.234,50;1\n2,0;010;NA;0,10;NA\n'.encode("cp1252")
    )
    rewrite(tmp_path / "t.csv", tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_text("utf-8") == (
        ',zip,note,x,y,position\n"1,0",007,"=1+1; ""é""",1234.50,1,0.0\n"2,0",010,NA,0.10,NA,0.5\n'
    )


def test_text_gets_types_in_parquet_where_nothing_is_lost(tmp_path):
    (tmp_path / "t.csv").write_text(
        ",id,zip,n,x,X,long\n0,1.10,007,1,0.5,1e20,12345678901234567891\n1,2,010,NA,2,2e20,5\n"
    )
    table = rewrite(tmp_path / "t.csv", tmp_path / "o.parquet")
    frame = pl.read_parquet(tmp_path / "o.parquet")
    assert frame.columns == ["rowname", "id", "zip", "n", "x", "input_X", "long", "position"]
    assert frame.row(0) == ("0", "1.10", "007", 1, 0.5, 1e20, "12345678901234567891", 0)
    assert frame["n"][1] is None
    assert "input_X" in table.warnings[0]


def test_the_name_chooses_the_format(tmp_path):
    (tmp_path / "t.csv").write_text("x,X\n1,2\n")
    rewrite(tmp_path / "t.csv", tmp_path / "o.TSV.gz")
    assert gzip.decompress((tmp_path / "o.TSV.gz").read_bytes()) == b"x\tX\tposition\n1\t2\t0.0\n"


@pytest.mark.parametrize("source", ["t.csv", "t.parquet"])
def test_rows_stay_in_order_across_blocks(tmp_path, source):
    frame = pl.DataFrame({"x": np.arange(300_000) / 2})
    frame.write_csv(tmp_path / "t.csv")
    frame.write_parquet(tmp_path / "t.parquet", row_group_size=10_000)
    np.testing.assert_array_equal(read(tmp_path / source).points[:, 0], frame["x"])
    rewrite(tmp_path / source, tmp_path / "o.parquet")
    written = pl.read_parquet(tmp_path / "o.parquet")
    assert written["x"].equals(frame["x"])
    assert written["position"].equals(frame["x"])
