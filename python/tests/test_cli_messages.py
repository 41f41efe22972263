"""What the commands say about doubtful input, with and without --quiet."""

import numpy as np
import pandas as pd
import pytest

from midline.cli import main
from synthetic import cloud

FRAME = pd.DataFrame(cloud(rows=80)[0], columns=["x", "y"])


@pytest.fixture
def said(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def said(text, options):
        (tmp_path / "t.csv").write_text(text)
        with pytest.raises(SystemExit):
            main(["fit", "t.csv", *options.split()])
        return capsys.readouterr().err

    return said


def test_an_identifier_is_used_with_a_warning(said):
    text = FRAME.assign(sample_id=np.arange(80) % 7).to_csv(index=False)
    assert "pass --ignore sample_id" in said(text, "-q")
    assert said(text, "-q --ignore sample_id") == ""


def test_quiet_shows_findings(said):
    far = FRAME.to_csv(index=False) + "30,40\n"
    assert said(far, "-q").startswith("note      outliers")


def test_a_row_of_empty_cells_is_named_by_its_line(said):
    lines = FRAME.to_csv(index=False).splitlines()
    text = "\n".join([*lines[:4], ",", *lines[4:]])
    assert "t.csv, line 5: skipped 1 blank row" in said(text, "-q")
    assert "lose the empty cells on line 5." in said(text, "-o t.csv")


def test_a_bad_choice_is_refused_in_plain_words(said):
    message = said("", "--missing skip")
    assert "midline fit [OPTIONS] TABLE\n" in message
    assert "'--missing': 'skip' is not one of" in message
