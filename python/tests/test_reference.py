"""The docstrings describe every public name and argument, and the manual shows them all."""

import ast
import dataclasses
import inspect
import re
import runpy
import textwrap
from functools import cached_property, reduce
from pathlib import Path
from types import FunctionType

import pytest

import midline

PAGES = Path(__file__).parents[2] / "docs" / "python"
PACKAGES = ("classic", "pl", "plot", "tl")
# These serve the command line and the bindings. The manual leaves them out.
INTERNAL = {"advised", "describe", "for_core"}


def find(name):
    return reduce(getattr, name.split(".")[1:], midline)


def members(owner):
    """Those that midline defines, with the inherited ones."""
    return {
        name: member
        for base in reversed(owner.__mro__)
        if base.__module__.startswith("midline.")
        for name, member in vars(base).items()
        if (name == "__call__" or not name.startswith("_")) and name not in INTERNAL
    }


NAMES = [f"midline.{name}" for name in dir(midline) if name not in (*PACKAGES, "__version__")]
NAMES += [f"midline.{each}.{name}" for each in PACKAGES for name in getattr(midline, each).__all__]
CLASSES = [name for name in NAMES if inspect.isclass(find(name))]
METHODS = [
    f"{owner}.{name}"
    for owner in CLASSES
    for name, member in members(find(owner)).items()
    if isinstance(member, FunctionType | classmethod | staticmethod)
]
FUNCTIONS = [name for name in NAMES if inspect.isfunction(find(name))]
CALLS = [*FUNCTIONS, *METHODS, "midline.PrincipalCurve"]


def entries(name, section):
    """What a section of a docstring says of each name."""
    found = re.search(rf"^{section}:\n((?: .*\n?)+)", inspect.getdoc(find(name)), re.MULTILINE)
    items = re.split(r"^ {4}(?=\S)", found[1], flags=re.MULTILINE)[1:] if found else []
    return {key.lstrip("*"): text for key, text in (item.split(": ", 1) for item in items)}


def described(name):
    """The arguments that a docstring describes, or leaves to another that it names."""
    text = " ".join(inspect.getdoc(find(name)).split())
    others = re.findall(r"The (?:other )?arguments are as in `([\w.]+)`", text)
    return set(entries(name, "Args")).union(*map(described, others))


def parameters(name):
    found = inspect.signature(find(name)).parameters
    return {key: each for key, each in found.items() if key != "self"}


def test_the_reference_shows_every_public_name_once():
    text = "".join(page.read_text("utf-8") for page in sorted(PAGES.glob("*.md")))
    shown = re.findall(r"^::: (\S+)", text, re.MULTILINE)
    assert len(set(shown)) == len(shown)
    assert set(shown) <= set(NAMES)
    # A second name for a function is given in its docstring, and a constant in a page's text.
    text += "".join(inspect.getdoc(find(name)) for name in shown if name in FUNCTIONS)
    for name in set(NAMES) - set(shown):
        assert f"`{name}`" in text
        assert not callable(find(name)) or find(name) in map(find, shown)


@pytest.mark.parametrize("name", CALLS)
def test_a_docstring_describes_each_argument_and_no_other(name):
    assert find(name).__doc__
    assert set(parameters(name)) - described(name) == set()
    assert set(entries(name, "Args")) - set(parameters(name)) == set()
    for argument, text in entries(name, "Args").items():
        if other := re.match(r"As in `([\w.]+)`", " ".join(text.split())):
            assert argument in described(other[1])


@pytest.mark.parametrize("name", CLASSES)
def test_a_docstring_describes_each_attribute_and_no_other(name):
    owner, listed = find(name), set(entries(name, "Attributes"))
    for key, member in members(owner).items():
        if isinstance(member, property | cached_property) and key != "lambda":
            assert member.__doc__, key
    if dataclasses.is_dataclass(owner):
        fields = {each.name for each in dataclasses.fields(owner) if not each.name.startswith("_")}
        if owner is midline.classic.Fit:  # which points to its base
            listed |= set(entries("midline.classic.Projection", "Attributes"))
        assert listed == fields
    elif issubclass(owner, tuple):
        assert listed == set(owner._fields)


@pytest.mark.parametrize("name", CALLS)
def test_the_reference_shows_the_true_defaults(name):
    named = runpy.run_path(str(PAGES / "defaults.py"))["DEFAULTS"]
    call = find(name).__init__ if name in CLASSES else find(name)
    given = ast.parse(textwrap.dedent(inspect.getsource(call))).body[0].args
    shown = [
        named[text] if (text := ast.unparse(node)) in named else ast.literal_eval(node)
        for node in (*given.defaults, *filter(None, given.kw_defaults))
    ]
    true = [each.default for each in parameters(name).values() if each.default is not each.empty]
    assert shown == true
