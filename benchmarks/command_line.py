"""Whole runs of the command, from the start of its process to its exit.

    python benchmarks/command_line.py --size 1e6x10

Each is the best of --repeats. The exit status is 1 if --help takes over 0.3 s, or a fit from
Parquet to Parquet over 3 s.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb

from workloads import best_of, count, parabola, parser_for, size

TARGETS = {
    "--help": 0.3,
    "fit --help": 0.3,
    "fit in.parquet -o out.parquet --save curve.json -q": 3,
    "project curve.json in.parquet -o out.parquet -q": None,
}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--size", type=size, default=(1_000_000, 10), metavar="ROWSxCOLUMNS")
    parser.add_argument("--repeats", type=count, default=3)
    args = parser.parse_args()
    x, _ = parabola(*args.size)

    print("seconds  target  command")
    missed = False
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as db:
        db.register("points", {f"x{index}": column.copy() for index, column in enumerate(x.T)})
        db.table("points").to_parquet(f"{folder}/in.parquet")
        for words, target in TARGETS.items():
            command = [str(Path(sys.executable).with_name("midline")), *words.split()]
            run = partial(subprocess.run, command, cwd=folder, stdout=subprocess.PIPE, check=True)
            seconds, _ = best_of(args.repeats, run)
            print(f"{seconds:>7.2f}{target or '':>8}  midline {words}", flush=True)
            missed |= target is not None and seconds > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
