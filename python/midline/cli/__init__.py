"""The `midline` command.

A command's module imports NumPy, DuckDB and Matplotlib only when it runs, so `--help` is quick.
"""

import signal
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

import midline
from midline._errors import InputError
from midline.cli.animate import animate
from midline.cli.command import PlainCommand
from midline.cli.diagnose import diagnose
from midline.cli.fit import fit
from midline.cli.groups import with_groups
from midline.cli.lineages import lineages
from midline.cli.project import project
from midline.cli.report import report
from midline.cli.trends import compare, trends

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (fit, project, lineages, trends, compare, diagnose, report, animate):
    app.command(cls=PlainCommand, no_args_is_help=True)(with_groups(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"midline {midline.__version__}")
        raise typer.Exit


@app.callback()
def _midline(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Order the rows of a table along a smooth curve through their middle."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: with 2 for bad input, 1 for a failed write and 130 for Ctrl-C."""
    # Unwinding removes the temporary files, which the default action would leave behind.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # Expanded as a pattern, the name run[1].csv would open run1.csv.
        app(arguments, prog_name="midline", windows_expand_args=False)
    except InputError as error:
        _fail(str(error), 2)
    except MemoryError:
        _fail("there is not enough memory for this table. Use fewer rows or columns.", 2)
    except OSError as error:
        _fail(f"cannot write {error.filename or 'the output'}: {error.strerror or error}.", 1)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _fail(message: str, status: int) -> NoReturn:
    print(f"Error: {message if message.endswith(('.', '?')) else message + '.'}", file=sys.stderr)
    sys.exit(status)
