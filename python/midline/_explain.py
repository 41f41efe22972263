"""What the diagnoses of a curve and of lineages share: the verdict, explained in plain text."""

from collections.abc import Mapping, Sequence

from midline import _finding
from midline._finding import Finding, Terms
from midline._verdict import Verdict


def ranked(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    """The doubts and the notes, under those headings, if there are any."""
    ranks = {
        "Doubts": [finding for finding in findings if finding.doubt],
        "Notes": [finding for finding in findings if not finding.doubt],
    }
    return {heading: own for heading, own in ranks.items() if own}


def explain(verdict: Verdict, findings: Sequence[Finding], terms: Terms) -> list[str]:
    lines = [str(verdict)]
    for heading, own in ranked(findings).items():
        lines += ["", heading + ", which do not change the verdict" * (heading == "Notes")]
        for index, finding in enumerate(own):
            lines += [""] * (index > 0) + _finding.in_full(finding, terms)
    return lines


def table(body: Sequence[Mapping[str, str]], last_is_text: bool = False) -> list[str]:
    """Rows of cells by heading, as aligned lines. All columns but the first are numbers."""
    rows = [list(row) for row in body[:1]] + [list(row.values()) for row in body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if last_is_text:
        widths[-1] = 0
    return [
        "  ".join(["", row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]
