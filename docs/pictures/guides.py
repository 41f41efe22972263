"""Runs the guides and keeps their pictures: python docs/pictures/guides.py [PAGE ...]

A picture that comes straight after a block of code is what that block draws. The R guides need the
R package on R_LIBS. The tests run the pages through this file too.
"""

import importlib
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest import mock

from matplotlib import pyplot
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n!\[[^]]*\]\([^)]*?([\w-]+\.png)\))?", re.S | re.M)
# Whoever runs a page has installed midline already.
INSTALLERS = ("pip", "make", "source")


class Block(NamedTuple):
    language: str
    code: str
    picture: str


def blocks(page: Path) -> list[Block]:
    return [Block(*found) for found in BLOCK.findall(page.read_text(encoding="utf-8"))]


def run_command(line: str) -> None:
    match shlex.split(line, comments=True):
        case ["python", script]:
            runpy.run_path(script, run_name="__main__")
        case ["midline", *words]:
            subprocess.run([sys.executable, "-m", "midline", *words], check=True)
        case [program, *_] if program not in INSTALLERS:
            raise ValueError(f"A page may run only midline and the examples, and not: {line}")


def run_python(page: Path) -> dict[str, Any]:
    """Runs a page's Python and shell in the current folder, and gives the names that it made."""
    shutil.copytree(ROOT / "examples", "examples")
    names: dict[str, Any] = {}
    for language, code, picture in blocks(page):
        if language == "sh":
            for line in code.splitlines():
                run_command(line)
        elif language == "python":
            if "sc.tl.umap" in code:
                # Compiling UMAP takes several times longer than interpreting it on so few cells.
                with mock.patch("numba.config.DISABLE_JIT", True):
                    importlib.import_module("umap")
            with mock.patch.object(pyplot, "show"):
                exec(code, names)
            if picture:
                pyplot.savefig(picture, dpi=100, bbox_inches="tight")
            pyplot.close("all")
    return names


def run_r(page: Path, then: str = "") -> None:
    """Runs a page's R in the current folder, and then more code in the same session."""
    shutil.copytree(ROOT / "examples", "examples")
    script = ["options(warn = 2)", "pdf(NULL)"]
    for language, code, picture in blocks(page):
        if language == "r" and picture:
            script += [f'png("{picture}", 1000, 450, res = 100)', code, "invisible(dev.off())"]
        elif language == "r":
            script.append(code)
    Path("page.R").write_text("\n".join([*script, then, ""]), encoding="utf-8")
    subprocess.run(["Rscript", "page.R"], check=True)


def redraw(page: Path) -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        if any(block.language == "r" for block in blocks(page)):
            run_r(page)
        else:
            run_python(page)
        for name in filter(None, (block.picture for block in blocks(page))):
            picture = Image.open(name).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
            picture.save(HERE / name, optimize=True)


if __name__ == "__main__":
    chosen = [Path(name).resolve() for name in sys.argv[1:]]
    for path in chosen or sorted((ROOT / "docs" / "guides").glob("*.md")):
        redraw(path)
