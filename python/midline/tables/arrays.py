"""A table made from columns that are already in memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from midline.tables.engine import Engine
from midline.tables.table import Column, Table


def table_of(engine: Engine, source: str, cells: Mapping[str, Sequence[Any] | Any]) -> Table:
    """A column is numbers if all its cells are numbers or None. Any other is text, and stays so."""
    columns, arrays = [], {}
    for index, (header, values) in enumerate(cells.items()):
        column = Column(index, header)
        kinds = {float} if isinstance(values, np.ndarray) else set(map(type, values)) - {type(None)}
        if (
            kinds
            and kinds <= {int, float}
            and (int not in kinds or all(abs(v or 0) < 2**53 for v in values))
        ):
            column.values, column.numeric = np.array(values, float), True
            arrays[column.sql] = pa.array(values, from_pandas=True)
        else:
            column.guarded = True
            arrays[column.sql] = pa.array([v if v is None else str(v) for v in values], pa.string())
        columns.append(column)
    held = pa.table(arrays)
    name = f"held_{id(held)}"
    engine.db.register(name, held)
    return Table(engine, source, name, columns, len(held))
