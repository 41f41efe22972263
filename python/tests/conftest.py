"""Runs a command in this process."""

import io
from typing import NamedTuple

import polars as pl
import pytest

from midline.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return pl.read_csv(io.StringIO(self.out))


@pytest.fixture
def run(capsys):
    def run(words, *more):
        with pytest.raises(SystemExit) as stopped:
            main([*words.split(), *more])
        return Run(stopped.value.code, *capsys.readouterr())

    return run
