"""A Griffe extension that adapts the docstrings to the site, so that they stay plain for help()."""

import re
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

DEFAULTS = runpy.run_path(str(Path(__file__).with_name("defaults.py")))["DEFAULTS"]
# A function's second name has no entry to link to.
NAME = re.compile(r"`(midline(?:\.\w+)+)`(?! is another name)")
RETURNS = re.compile(r"^Returns:\n((?: .*\n?)+)", re.MULTILINE)


class Readable(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        objects = list(within(pkg))
        for each in objects:
            if isinstance(each, griffe.Class):
                list_properties(each)
        for each in objects:
            if isinstance(each, griffe.Function):
                simplify_signature(each)
            elif isinstance(each, griffe.Attribute):
                each.annotation = each.docstring = None  # its class lists it
            if each.docstring:
                each.docstring.value = as_markdown(each.docstring.value)


def as_markdown(text: str) -> str:
    """Links midline's names, and makes Returns a paragraph, since it has no type to list."""
    text = RETURNS.sub(lambda found: f"**Returns:** {' '.join(found[1].split())}\n", text)
    return NAME.sub(r"[`\1`][\1]", text)


def within(parent: griffe.Object) -> Iterator[griffe.Object]:
    for member in parent.members.values():
        if not isinstance(member, griffe.Alias):
            yield member
            yield from within(member)


def list_properties(owner: griffe.Class) -> None:
    """Adds them to the docstring's last section, Attributes, in place of a heading each."""
    if owner.docstring is None:
        return
    lines = [
        f"\n    {name}: {' '.join(member.docstring.value.split())}"
        for name, member in owner.all_members.items()
        if member.is_attribute and member.docstring and not name.startswith("_")
    ]
    if lines and "\nAttributes:" not in owner.docstring.value:
        owner.docstring.value += "\n\nAttributes:"
    owner.docstring.value += "".join(lines)


def simplify_signature(function: griffe.Function) -> None:
    """Shows the defaults' values, and no types: most are private aliases, or Any."""
    function.returns = function.overloads = None
    for parameter in function.parameters:
        parameter.annotation = None
        if (name := str(parameter.default)) in DEFAULTS:
            parameter.default = repr(DEFAULTS[name])
