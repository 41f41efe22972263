"""What a user may say about how a file is read."""

import codecs
from dataclasses import dataclass

from midline._errors import InputError
from midline.tables.table import quote

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_DECIMALS = {".": ".", ",": ",", "point": ".", "comma": ","}


@dataclass
class ReadOptions:
    """None leaves a choice to the reader.

    Attributes:
        sep: One character or its name. A space stands for any run of blanks.
        decimal: "." or ",".
        skip: The number of lines above the header, or above the data if there is none.
        header: Whether the first row names the columns.
        encoding: The name of a Python codec.
        sheet: The name of a workbook's sheet.
        use_rep, n_pcs, layer: The coordinates in an .h5ad file, as in `midline.tl`.
    """

    sep: str | None = None
    decimal: str | None = None
    skip: int | None = None
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    use_rep: str | None = None
    n_pcs: int | None = None
    layer: str | None = None

    def __post_init__(self) -> None:
        if self.sep is not None:
            self.sep = sep = _SEPARATORS.get(self.sep.lower(), self.sep)
            if len(sep) != 1 or not sep.isascii() or sep.isalnum() or sep in '"\r\n\\.':
                raise InputError(
                    f"--sep must be tab, space, or one mark such as ';', not {quote(sep)}."
                )
        if self.decimal is not None:
            if self.decimal not in _DECIMALS:
                raise InputError(f"--decimal must be '.' or ',', not {quote(self.decimal)}.")
            self.decimal = _DECIMALS[self.decimal]
        if self.encoding is not None:
            try:
                self.encoding = codecs.lookup(self.encoding).name.removesuffix("-sig")
            except LookupError:
                raise InputError(
                    f"--encoding {quote(self.encoding)} is unknown. Examples are utf-8, cp1250 "
                    "and shift-jis."
                ) from None
