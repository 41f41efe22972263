"""How people write numbers and missing values. Python and DuckDB share these patterns."""

import re

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "none", "missing", "\\n"}
    | {".", "?", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
)
# Among labels, these two words are names like any other.
NO_LABEL = MISSING - {"none", "missing"}
MINUS = "\N{MINUS SIGN}"
SPACES = " \t\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
GROUP_MARKS = SPACES.replace("\t", "") + "'\N{RIGHT SINGLE QUOTATION MARK}"
OTHER_MARK = {".": ",", ",": "."}

_SIGN = f"[-+{MINUS}]?"
_LEAD = "[1-9][0-9]{0,2}"


def ungrouped(decimal: str) -> str:
    return f"{_SIGN}(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE]{_SIGN}[0-9]+)?"


def grouped(decimal: str) -> str:
    """Numbers with thousands separators."""
    marks = OTHER_MARK[decimal] + GROUP_MARKS
    return f"{_SIGN}{_LEAD}(?:[{marks}][0-9]{{3}})+(?:[{decimal}][0-9]*)?"


def number(decimal: str) -> str:
    return f"(?:{ungrouped(decimal)}|{grouped(decimal)})"


# 1,234 and 1.234 are numbers under either decimal mark, a thousand times apart.
AMBIGUOUS = f"{_SIGN}{_LEAD}[.,][0-9]{{3}}"

_EITHER = f"(?:{number('.')}|{number(',')})"
_UNIT = "[a-zA-Zµ°][a-zA-Z/]{0,3}"
# A number, perhaps in a form that is not read: (1.5), 1.5-, <0.1, $3, 5%, 2.5 m. A whole number
# needs a space before its unit, because 2C and 10b are labels.
NUMBER_LIKE = (
    f"[-(<>~'$€£¥\N{EN DASH}]{{0,2}} ?{_EITHER}[{SPACES}]?[-)%‰°$€£*]?"
    f"|{_EITHER}[{SPACES}]{_UNIT}|{_SIGN}[0-9]+[.,][0-9]+{_UNIT}"
)

_NUMBER_LIKE = re.compile(f"{NUMBER_LIKE}|{_SIGN}(?i:inf|infinity)")


def is_number_like(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number_like(cell)


def is_whole(cell: str) -> bool:
    return cell.removeprefix("-").isdecimal()
