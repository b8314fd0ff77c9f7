"""Tables in LaTeX."""

import re

from products.reading.grid import Grid, Progress, gather

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_BEGIN = re.compile(r"\\begin\{(?:tabular[x*y]?|longtable|array)\}(?:\[\w\])?" + rf"(?:{_BRACED})*")
_END = re.compile(r"\\end\{(?:tabular|longtable|array)")
_ROW_END = re.compile(r"\\\\(?:\[[\d.]+\w\w\])?|\\tabularnewline")
_LAYOUT = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot)\b"
    rf"|\\(?:cline|cmidrule|caption|label|\w+color|tnote|footnote|phantom)(?:\(\w+\)|\[\w+\])?{_BRACED}"
    rf"|\\multirow{_BRACED}(?:\*|{_BRACED})|\\multicolumn\{{\d+\}}{_BRACED}"
)
_SPAN = re.compile(r"\\multicolumn\{(\d{1,2})\}")
_STYLE = re.compile(r"\\(?:(?:text|math)(?:bf|it|rm|sf|tt|sc)?|emph|underline|bm|bf|it|si|SI|num|unit|qty)\b")
_SIGNS = {
    "pm": "±", "times": "×", "cdot": "·", "circ": "°", "degree": "°", "textdegree": "°", "percent": "%",
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "Delta": "Δ", "epsilon": "ε", "varepsilon": "ε",
    "eta": "η", "theta": "θ", "lambda": "λ", "mu": "µ", "nu": "ν", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "varphi": "φ", "omega": "ω", ",": " ", ";": " ", " ": " ", "!": "",
}  # fmt: skip


def is_latex(lines: list[str]) -> bool:
    top = [line.rstrip() for line in lines[:200]]
    return any(map(_BEGIN.search, top)) or sum("&" in line and line.endswith(r"\\") for line in top) > 1


def read_latex(lines: list[str], progress: Progress) -> Grid:
    text = "\n".join(map(_uncomment, lines))
    tables = list(_BEGIN.finditer(text))
    start = tables[0].end() if tables else 0
    number, rows = text.count("\n", 0, start) + 1, []
    for row in _ROW_END.split(_END.split(text[start:], maxsplit=1)[0]):
        number += row.count("\n")
        rows.append((number, [text for cell in re.split(r"(?<!\\)&", row) for text in _cells(cell)]))
    grid = gather(rows, len(lines), progress)
    grid.delimiter = "&"
    if len(tables) > 1:
        grid.notes.append("Only the first of the file's LaTeX tables was read.")
    return grid


def _uncomment(line: str) -> str:
    """Scripts leave the % in `thinning [%]` bare, so within a whole row it starts no comment."""
    whole = line.rstrip().endswith("\\\\") and not line.lstrip().startswith("%")
    return line if whole else re.sub(r"(?<!\\)%.*", "", line)


def _cells(cell: str) -> list[str]:
    """The cell as it is printed, and an empty one for each further column that it spans."""
    span = int(match[1]) if (match := _SPAN.search(cell)) else 1
    text = _STYLE.sub("", _LAYOUT.sub("", cell)).replace("}{", " ").replace("~", " ")
    text = re.sub(
        r"\\([A-Za-z]+|.)|[${}]", lambda sign: _SIGNS.get(sign[1], sign[1]) if sign[1] else "", text
    )
    text = " ".join(text.replace("^°", "°").replace("µ m", "µm").split())
    return [text, *[""] * (span - 1)]
