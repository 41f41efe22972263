"""Gathers from the tables what `midline trends` and `midline compare` need."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from midline._along.study import Study
from midline._errors import as_flags
from midline.cli.inputs import open_table
from midline.cli.labels import values_of
from midline.cli.options import Reading, Running
from midline.cli.trend_inputs import (
    Chosen,
    Placed,
    choose_features,
    feature_indices,
    find_positions,
    split_among,
)
from midline.cli.trend_options import Adjusting, Along, Tested
from midline.tables.roles import numbers_of, split_names


class Gathered(NamedTuple):
    """`params` names the columns that gave the groups, the samples and the depth."""

    placed: Placed
    chosen: Chosen
    study: Study
    params: dict[str, Any]


@contextmanager
def gathered(
    table: Path, along: Along, tested: Tested, asked: Adjusting, reading: Reading, running: Running
) -> Iterator[Gathered]:
    with ExitStack() as files:
        rows = source = files.enter_context(open_table(table, reading, running))
        if tested.features is not None:
            source = files.enter_context(open_table(tested.features, reading, running))
        placed = find_positions(rows, along)
        no_depth = asked.depth == "none" and not rows.matches("none")
        named = {
            "groups": along.groups,
            "samples": asked.samples,
            "depth": None if no_depth else asked.depth,
        }
        columns = {role: rows.find(name) for role, name in named.items() if name is not None}
        covariates = [rows.find(name) for name in split_names(rows, asked.covariates or ())]
        placed.used.extend([*columns.values(), *covariates])
        chosen = choose_features(source, placed, tested)

        params: dict[str, Any] = {role: column.name for role, column in columns.items()}
        values = {
            role: values_of(rows, columns[role], measured=False)
            for role in columns.keys() - {"depth"}
        }
        if "depth" in columns:
            values["depth"] = np.asarray(numbers_of(rows, columns["depth"]), float)
        elif chosen.genes is not None and not no_depth:
            values["depth"], params["depth"] = _own_depth(chosen, running.threads)
        with as_flags():
            sides = placed.rows.only(_lineages(placed, along), first=1)
        study = Study(
            sides,
            chosen.features,
            covariates={c.name: values_of(rows, c, measured=c.numeric) for c in covariates},
            fitted_to=_fitted_to(placed, chosen, asked),
            tested=chosen.genes,
            df=along.df,
            threads=running.threads,
            first=1,
            **values,
        )
        yield Gathered(placed, chosen, study, params)


def _lineages(placed: Placed, along: Along) -> list[str | int] | None:
    """A leaf's label comes before a number."""
    leaves = placed.rows.leaves or ()
    names = split_among(along.lineage or (), leaves)
    numbers = [str(k + 1) for k in placed.rows.lineages]
    return [int(name) if name in numbers and name not in leaves else name for name in names] or None


def _own_depth(chosen: Chosen, threads: int | None) -> tuple[Any, str | None]:
    from midline._cells.adjusting import find_depth
    from midline.tables.h5ad import in_flags

    with in_flags(chosen.table.source):
        return find_depth(chosen.among, chosen.features, threads)


def _fitted_to(placed: Placed, chosen: Chosen, asked: Adjusting) -> list[int] | None:
    names = chosen.features.names or ()
    if asked.fitted_to in (["all"], ["none"]) and asked.fitted_to[0] not in names:
        return list(range(len(names))) if asked.fitted_to == ["all"] else []
    if asked.fitted_to:
        return feature_indices(chosen.features, asked.fitted_to)
    if chosen.genes is None or chosen.table is not placed.table:
        return None
    from midline._cells.adjusting import fitted_genes
    from midline.tables.h5ad import in_flags

    with in_flags(chosen.table.source):
        return fitted_genes(chosen.among, placed.source)
