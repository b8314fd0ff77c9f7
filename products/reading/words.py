"""What cells say when they hold no number."""

import re
import unicodedata

from products.numerals import is_number, split_quantity
from products.units import looks_like_unit

# Missing in any column. `None` and `-` are not among these: they are fair names for a category.
MISSING = re.compile(
    r"|\?|[-+]?nan(?:\(ind\))?|n/a|na|null|<na>|\\n|#(?:n/?[avd]|[¡¿]?[^\W\d][\w/]*[!?])", re.IGNORECASE
)
NO_VALUE = re.compile(r"[-–—.•*_/]+|none|no ?value|n\.? ?[adv]\.?|k\.? ?a\.?|missing|tbd", re.IGNORECASE)
FAILURE = re.compile(
    r"fail|error|\berr\b|abort|crash|diverg|(?:\bno|not|non|un)[ _-]?(?:converg|succe)|time[d ]*out|killed"
    r"|cancel|incomplete|not[ _](?:run|solved|started|finished|calculated|computed)|terminated"
    r"|pending|running|^(?:idle|queued|excl(?:uded)?)$|fehl|abbruch|abgebrochen|nicht konvergiert|[ée]chec"
    r"|^[-+]?(?:inf(?:inity)?|∞)$|#(?:inf|ind|qnan)",
    re.IGNORECASE,
)
YES = re.compile(r"y(?:es)?|true|ja?|wahr|oui|vrai|1(?:[.,]0+)?|[x✓✔✅]")  # these two match a `fold`
NO = re.compile(r"no?|false|nein|falsch|non|faux|0(?:[.,]0+)?|[✗✘❌]")
BOUND = re.compile(r"(?:[<>≤≥~≈]=?|ca\.?) ?[-+]?[\d.,]+.{0,8}|[\d.,]+ ?(?:-|–|to) ?[\d.,]+")
SUMMARY = re.compile(
    r"(?:(?:grand|sub) ?)?(?:totale?s?|sum|summe|somme|gesamt(?:ergebnis)?|count|anzahl"
    r"|mean|average|avg|mittel(?:wert)?|mw|moyenne|promedio|m[ée]diane?|min(?:imum)?|max(?:imum)?"
    r"|std?[-. ]*(?:dev|abw)?|sd|standard ?(?:deviation|abweichung)|stabw|[ée]cart[- ]type|varian(?:ce|z)"
    r"|range|spannweite|(?:lower|upper) (?:bound|limit)|(?:unter|ober)grenze)(?: value)?[.:]?",
    re.IGNORECASE,
)
RUN = (
    r"(?:run|job|case|design|design point|dp|point|scenario|trial|test|exp|experiment|sample|specimen|sim"
    r"|simulation|eval|evaluation|row|model|file|record|recording|iteration|block|replicate|replication"
    r"|repeat|rep|versuch|lauf|probe|essai|ensayo)"
)
NUMBER = r"(?:id|no|n|nr|num|number|name|index|order|nummer|#)"
NAMES_A_RUN = re.compile(rf"{RUN}s?(?: ?{NUMBER})?|{NUMBER}(?: {RUN})?")  # matches `words_of` a name
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_AMOUNT = r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?"
_PLUS_MINUS = r"(?:±|\+/?[-−])\s?"
_SPREAD = (
    rf"(?:{_PLUS_MINUS}|(?i:sd|s|σ)\s?[=:]?\s?)?{_AMOUNT}(?:\s?(?:[,;–-]|to|\.\.\.?|…)\s?{_AMOUNT})?\s?%?"
)
_SCATTER = re.compile(
    rf"\(?(?P<value>{_AMOUNT}(?:[ '\u00a0\u202f]\d[\d.,]*)*)\s?(?P<unit>[^\s\d±+(\[][^\s±+(\[]*)?\s?"
    rf"(?:{_PLUS_MINUS}{_AMOUNT}|\+{_AMOUNT}\s?/\s?{_AMOUNT}|\({_SPREAD}\)|\[{_SPREAD}\])\)?(?P<rest>.*)"
)
_LETTERS = re.compile(r"(?<=[\d)])(?:[a-f]{1,3}|\s(?!d$)[a-f]{1,3})$")  # of groups that differ; d is a day
_FOOTNOTE = re.compile(r"(?<=\w|[)%])\s?[*†‡ᵃᵇᶜᵈᵉᶠ]+\)?$")
_WRAPPED = re.compile(
    r"""'(.+)|="(.+)"|(?:np\.(?:float|int)\d+|tensor|Decimal)\('?(.+?)'?\)|\[ ?(\S*\.\S*) ?\]"""
)
_POWER = re.compile(r"^([-+−]?[\d.,]+)\s?(?:[×x·*]\s?10|\*(?=\^))(?:\^\(?([-+−]?\d+)\)?|([⁻⁺]?[⁰¹²³⁴-⁹]+))")
_GUARD = re.compile(r"^'(?=[=+\-@])")  # keeps a spreadsheet from taking text for a formula
_RULE = re.compile(r"[-=_+:| ]{3,}")
COMMENT = re.compile(r"#+|%+|//|\$#?|!|\*\*")


def says_nothing(text: str) -> bool:
    """Whether `text` is a usual stand-in for a number that is not there."""
    return bool(MISSING.fullmatch(text) or NO_VALUE.fullmatch(text))


def says_failure(text: str) -> bool:
    denied = re.search(r"\b(?:no|without|0|kein|ohne) (?:error|fail|fehler)|fehlerfrei", fold(text))
    return bool(FAILURE.search(text) and not denied)


def is_value(cell: str) -> bool:
    """Whether a cell holds a number, with or without a unit."""
    return is_number(cell) or is_number(cell := bare(cell)) or looks_like_unit(split_quantity(cell)[1])


def bare(cell: str) -> str:
    """A number and its unit, without what a program or an author put round them."""
    if len(cell) > 80:
        return cell
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = "".join(wrapped.groups(""))
    cell = _POWER.sub(lambda power: f"{power[1]}e{unicodedata.normalize('NFKC', power[2] or power[3])}", cell)
    cell = _FOOTNOTE.sub("", cell)
    if not (match := _SCATTER.fullmatch(_LETTERS.sub("", cell))):
        return cell
    rest = match["rest"].strip()
    if match["unit"] or rest[:1] != "%":
        return f"{match['value']} {match['unit'] or rest}".strip()
    return f"{match['value']} {rest[1:].strip()}".strip()  # a scatter in per cent says nothing of the unit


def is_annotated(cell: str) -> bool:
    """As are `12.5 ± 0.3 kN`, `12.5 (0.3)`, `12.5 [12.1, 12.9]` and `12.5*`."""
    return len(cell) <= 80 and bool(_SCATTER.match(cell) or _FOOTNOTE.search(cell))


def is_word(cell: str) -> bool:
    """Whether a cell holds text that is neither a number nor stands in for one."""
    return not (is_value(cell) or says_nothing(cell) or BOUND.fullmatch(cell) or FAILURE.search(cell))


def tidy(text: str) -> str:
    """One line, with single spaces, composed accents and no invisible characters."""
    return _GUARD.sub("", " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split()))


def words_of(name: str) -> str:
    """`PartNumber`, `part_number` and `Part-number.` all give `part number`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def stem(label: str) -> str:
    """What `V1` and `V12` have in common."""
    return re.sub(r"[-+\d.,\s]+", "", "" if is_number(label) else label)


def fold(text: str) -> str:
    """The same for all spellings that differ only in case, spacing, width or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def is_comment(cells: list[str]) -> bool:
    return bool(COMMENT.match(cells[0])) and not MISSING.fullmatch(cells[0])


def is_rule(cells: list[str]) -> bool:
    return all(_RULE.fullmatch(cell) for cell in cells if cell)
