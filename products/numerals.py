"""Numbers as people write them: `1243.6`, `1.243,6`, `1 243,6`, `1.2436D+03`."""

import math
import re

MARKS = ".,"
_SPELLING = str.maketrans("−–\u00a0\u202f\u2009’dD０１２３４５６７８９．，－＋", "--   'ee0123456789.,-+")
_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_SIMPLE = re.compile(r"-?\d{1,20}(?:[.,]\d*)?", re.ASCII)
_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_QUANTITY = re.compile(
    r"([-+−–]?[\d.,](?:(?!\s1/\D)[\d.,'’ \u00a0\u202f])*(?:[eE][+-]?\d+)?)\s*((?:1/)?\D.*)"
)


def read_number(text: str, mark: str) -> float:
    """The finite value of `text` where `mark` is the decimal mark, or NaN."""
    spelt = text.translate(_SPELLING)
    # Fortran writes 1.5D+03, but 1D3 and 2D10 are labels.
    if not _PATTERNS[mark].fullmatch(spelt) or ("d" in text.lower() and mark not in text):
        return math.nan
    value = float(spelt.translate(_PLAIN[mark]))
    return value if math.isfinite(value) else math.nan


def is_number(text: str) -> bool:
    if _SIMPLE.fullmatch(text):
        return True
    return not (math.isnan(read_number(text, ".")) and math.isnan(read_number(text, ",")))


def split_quantity(text: str) -> tuple[str, str]:
    """`"0.1 in"` gives `("0.1", "in")`; a bare number, or anything else, comes back with no unit."""
    match = None if len(text) > 80 or is_number(text) else _QUANTITY.fullmatch(text)
    if match and is_number(match[1].strip()):
        return match[1].strip(), match[2].strip()
    return text, ""
