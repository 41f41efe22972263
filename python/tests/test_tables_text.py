"""Text tables as people save them: the right numbers, or a message that names the cause."""

import gzip

import numpy as np
import pytest

from midline import InputError
from midline.tables import ReadOptions, read_table, select

POINTS = [[0.5, -1.25], [1.5, 2.75], [-2.25, 3.0], [1234.5, 4.125]]
ROWS = "0.5,-1.25\n1.5,2.75\n-2.25,3\n1234.5,4.125\n"
CLEAN = "x,y\n" + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=ROWS):
    return "".join(form.format(line, i) + "\n" for i, line in enumerate(text.splitlines(), 1))


@pytest.fixture
def read(tmp_path):
    def read(content, columns=(), ignore=(), **options):
        path = tmp_path / "t.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with read_table(path, ReadOptions(**options)) as table:
            return select(table, columns, ignore)

    return read


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": each_line("  {} ", CLEAN).replace(",", " \t  "),
    "space after comma": CLEAN.replace(",", ", "),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": each_line('"{}"', EUROPEAN).replace(";", '","'),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "European thousands": EUROPEAN.replace("1234,5", "1.234,5"),
    "French thousands": EUROPEAN.replace("1234,5", "1\N{NARROW NO-BREAK SPACE}234,5"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(EUROPEAN.encode(), mtime=0),
    "title": "Core 7\n" + CLEAN,
    "title with a comma": "Core 7, measured in 2024\n" + CLEAN,
    "padded title": "Core 7;\n;\n" + EUROPEAN,
    "metadata": "Exported,2024-03-01\nRows,4\n\n" + CLEAN,
    "comments": "# a, b\n# 4 rows\n" + CLEAN.replace("3\n", '3\n# a 5" gap, here\n') + "#end\n",
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "units": "x,y\nm,kg\n" + ROWS,
    "no units": "x,y\n-,-\n" + ROWS,
    "group names": "place,\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("3\n", "3\n\n  \n,\n") + ",\n\n",
    "trailing separators": each_line("{},,", CLEAN),
    "trailing separators below the header": "x,y\n" + each_line("{},"),
    "numpy.savetxt": "# x y\n" + ROWS.replace(",", " "),
    "write.csv": '"","x","y"\n' + each_line('"{1}",{0}'),
    "write.csv2": '"";"x";"y"\n' + each_line('"{1}";{0}', EUROPEAN[4:]),
    "write.table": '"x" "y"\n' + each_line('"{1}" {0}').replace(",", " "),
    "write.table with tabs": "x\ty\n" + each_line("cell {1},{0}").replace(",", "\t"),
    "pandas": ",x,y\n" + each_line("{1},{0}"),
    "pandas twice": ",Unnamed: 0,x,y\n" + each_line("{1},{1},{0}"),
    "id": "ID,x,y\n" + each_line("{1}0,{0}"),
    "labels with numbers": "name,x,y\n" + each_line("seen in 20240{1} 123456789 and so,{0}"),
    "labels with semicolons": "x,y,tags\n" + each_line("{},a;{}"),
    "labels with underscores": "well,x,y\n" + each_line("1_{1},{0}"),
    "labels with a hash": "colour,x,y\n" + each_line("#ff000{1},{0}"),
    "labels on two lines": "note,x,y\n" + each_line('"a\n\n# b",{}'),
    "dates": "day,x,y\n" + each_line("0{1}.03.2024,{0}"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_table(read, spelling):
    found = read(SPELLINGS[spelling])
    assert (found.names, found.points.tolist()) == (("x", "y"), POINTS)
    assert len(found.table.warnings) == (spelling == "blank rows")


@pytest.mark.parametrize(
    "text",
    [ROWS, EUROPEAN[4:], ROWS.replace(",", " "), "A title\n" + ROWS, each_line("s{1},{0}")],
)
def test_a_file_without_a_header_keeps_its_first_row(read, text):
    found = read(text)
    assert found.points.tolist() == POINTS
    assert "no header" in found.table.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_accents_survive(read, encoding):
    assert read(("Größe,°C\n" + ROWS).encode(encoding)).names == ("Größe", "°C")


@pytest.mark.parametrize("encoding", ["shift-jis", "utf-16-le", "utf-8-sig"])
def test_any_encoding_can_be_named(read, encoding):
    assert read(("東,北\n" + ROWS).encode(encoding), encoding=encoding).names == ("東", "北")


@pytest.mark.parametrize("na", ["", "NA", "NaN", "n/a", "#N/A", "null", "None", "<NA>", ".", "-"])
def test_missing_values_are_nan(read, na):
    found = read(f"x,y\n{na},1\n2,3\n{na},4\n5,{na}\n")
    np.testing.assert_array_equal(found.points, [[np.nan, 1], [2, 3], [np.nan, 4], [5, np.nan]])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0,1\n0,0.5,1.5\n1,2.5,0.5\n", ("0", "1")),
        ("0,1,2\n0.5,1.5,0.1\n2.5,0.5,0.2\n", ("0", "1", "2")),
        ("sample,400,410\na,0.5,1.5\nb,2.5,0.5\n", ("400", "410")),
        ("Title\nm,s\n1,2\n3,5\n", ("m", "s")),
        ("x,2020\n0.5,1.5\n2.5,0.5\n", ("x", "2020")),
    ],
)
def test_numbers_and_units_can_name_columns(read, text, names):
    found = read(text)
    assert (found.names, len(found.points)) == (names, 2)


@pytest.mark.parametrize(
    ("text", "flag", "options", "points"),
    [
        ("x;y\n1,234;5\n2;6\n", "--decimal", {"decimal": ","}, [1.234, 5]),
        ('x,y\n"1,234",5\n2,6\n', "--decimal", {"decimal": "."}, [1234, 5]),
        ("x;y\n1.234;5\n950;6\n", "--decimal", {"decimal": ","}, [1234, 5]),
        ("x;y\n1.234;5,5\n0,5;6,5\n", "--decimal", {"decimal": ","}, [1234, 5.5]),
        ("x\n1,5\n2,25\n", "--decimal", {"decimal": ","}, [1.5]),
        ("0,1\n0.5,0.9\n0.7,0.8\n", "--header", {"header": True}, [0.5, 0.9]),
        ("0,1\n0.5,0.9\n0.7,0.8\n", "--no-header", {"header": False}, [0, 1]),
        ("400,410,420\n0.5,0.9,1\n0.7,0.8,2\n", "--header", {"header": True}, [0.5, 0.9, 1]),
        ("land,2019,2020\na,5,7\nb,9,3\n", "--header", {"header": True}, [5, 7]),
        ("x,2020\n5,7\n9,3\n", "--header", {"header": True}, [5, 7]),
        ("Author,Anna\nx,y\n1,2\n3,4\n", "--skip 1", {"skip": 1}, [1, 2]),
        ("my first core ever\n1 2\n3 4\n", "--skip 1", {"skip": 1}, [1, 2]),
        ("x:y\n1:2\n3:4\n", "--sep", {"sep": ":"}, [1, 2]),
        ("x,y\n1,2\n3,4\n".encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}, [1, 2]),
    ],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(read, text, flag, options, points):
    with pytest.raises(InputError, match=flag):
        read(text)
    assert read(text, **options).points[0].tolist() == points


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        ("a,b\nc,d\ne,f\n", "no numeric column"),
        ("t\n\nx,y\n1,2\n\n3,1.2.3\n5,6\n", r'line 6, column "y": "1.2.3" is not .* --ignore y'),
        ('n,x\n"a\nb",1\nc,2\nd,oops\n', 'line 5, column "x"'),
        ("x,y\n#DIV/0!,1\n2,3\n4,5\n", 'line 2, column "x"'),
        ("x\n1\n#REF!\n2\n", 'line 3, column "x"'),
        ("x (m),y (m)\noops,1\n2.5,3\n4.5,5\n", 'line 2, column "x'),
        ("x (m),y (m)\nn.d.,<LOD\n2,3\n4,5\n", "either line 1 or line 2"),
        ("x,y\nn.d.,n.d.\n2,3\n4,5\n", 'line 2, column "x"'),
        ("x,y\n1,5%\n2,6%\n", 'line 2, column "y": "5%"'),
        ("x;y\n1,5;2\n2.5;3\n3,5;4\n", "line 3.*decimal mark"),
        (CLEAN + CLEAN, "line 6.*repeats the header"),
        ("x,y\n1,2\n3\n5,6\n", "line 3: there should be 2 fields, not 1"),
        ("x,y\n1,2\n3,4,5\n5,6\n7,8\n", "line 3: there should be 2 fields, not 3"),
        ("1,2\n3,4,5\n6,7,8\n", "line 1: there should be 3 fields"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 fields, but the rows below have 4"),
        ("x,y\n0.1,0.2,0.3\n0.4,0.5,0.6\n", "line 1 has 2 fields"),
        ('x,n\n1,a\n2,b\n3,"c\n4,d\n', "line 4: a quote is not closed"),
        ("x,x\n1,2\n3,4\n", 'more than one column named "x"'),
        ("id,x,y\na,1,2\nb,3,5\nTotal,4,7\n", "line 4: this row sums up"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged or incomplete gzip"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .xlsx"),
    ],
)
def test_a_fault_is_named_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_faults_far_below_the_sample_are_found(read):
    with pytest.raises(InputError, match='line 3002, column "y": "2,5"'):
        read("x;y\n" + "1;2\n" * 3000 + "1;2,5\n")


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (["007", "120", "033"], "leading zeros"),
        (["NA", "", "NA"], "no values"),
        (["<LOD", "0.5", "<LOD"], "only 1 of its 3"),
    ],
)
def test_a_doubtful_column_is_never_left_out_quietly(read, cells, doubt):
    found = read("x,z\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells)))
    assert found.names == ("x",)
    assert doubt in found.table.warnings[0]


def test_row_numbers_dates_and_totals_draw_warnings(read):
    rows = "".join(f"{i},45352,{i**3}\n" for i in range(1, 13))
    counter, date = read("n,date,x\n" + rows).table.warnings
    assert "--ignore n" in counter
    assert "--ignore date" in date
    assert "line 14" in read("a,b\n" + "1,2\n" * 12 + "12,24\n").table.warnings[0]


def test_columns_are_chosen_by_name(read):
    text = 'id,"a, b",X,zip,bad\n1,2,3,007,1\n2,5,6,008,x\n'
    assert read(text, columns=["zip,x", "a, b"]).points.tolist() == [[7, 3, 2], [8, 6, 5]]
    assert read(text, ignore=["bad, x"]).names == ("a, b",)
    with pytest.raises(InputError, match='Did you mean "zip"'):
        read(text, columns=["zips"])


def test_a_wide_table_keeps_its_columns_in_order(read):
    points = np.random.default_rng(0).integers(1000, size=(4, 250))
    rows = [[f"g{i}" for i in range(250)], *points.astype(str)]
    np.testing.assert_array_equal(read("\n".join(map(",".join, rows))).points, points)


@pytest.mark.parametrize(
    ("text", "message"),
    [("1," * 30_000 + "1\n", "the limit is 30,000"), ("1" * 2_000_001, "at most 2,000,000 bytes")],
    ids=["columns", "line"],
)
def test_a_table_past_a_limit_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_table_too_large_for_memory_is_refused_before_it_is_unpacked(read, monkeypatch):
    monkeypatch.setattr("midline.tables.engine.Engine.memory", 10_000)
    with pytest.raises(InputError, match="memory available"):
        read(gzip.compress(CLEAN.encode() * 1000, mtime=0))


def test_damage_gives_a_table_or_a_message(read):
    rng = np.random.default_rng(0)
    texts = [text for text in SPELLINGS.values() if isinstance(text, str)]
    outcomes = set()
    for text in texts:
        letters = list(text)
        for place in rng.integers(len(letters), size=3):
            letters[place] = rng.choice([*',;"\n\t #.-x0', ""])
        try:
            outcomes.add(read("".join(letters)).points.ndim)
        except InputError as error:
            outcomes.add("t.csv" in str(error))
    assert outcomes == {2, True}


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (CLEAN.replace("3\n", "3\n,\n"), "line 5"),
        (CLEAN.replace("y\n", "y\n,\n").replace("3\n", "3\n# note\n\n"), "lines 2, 7"),
        (CLEAN + ",\n\n# end\n", None),
    ],
)
def test_a_blank_row_above_data_is_skipped_with_a_warning(read, text, place):
    selection = read(text)
    assert selection.points.tolist() == POINTS
    places = [warning.partition("t.csv, ")[2].split(":")[0] for warning in selection.table.warnings]
    assert places == ([place] if place else [])
