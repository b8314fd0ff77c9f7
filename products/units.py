"""Units in names and values. pint does the arithmetic, and is loaded only when two units differ."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from numbers import Real
from typing import Any

from products.errors import InputError
from products.numerals import read_number, split_quantity

# Spellings that pint does not know, or takes for something else: its Nm is a yarn count, its mil an angle.
_ALIASES = {
    "°": "deg", "Grad": "deg", "Deg": "deg", "DEG": "deg", "°C": "degC", "°F": "degF", "°K": "K",
    "Nm": "(N*m)", "kNm": "(kN*m)", "Nmm": "(N*mm)", "mNm": "(mN*m)", "Ncm": "(N*cm)",
    "KN": "kN", "KJ": "kJ", "KW": "kW", "Kg": "kg", "KG": "kg", "MM": "mm", "Mm": "mm", "KPa": "kPa",
    "Mpa": "MPa", "MPA": "MPa", "mpa": "MPa", "Gpa": "GPa", "GPA": "GPa", "PSI": "psi", "Bar": "bar",
    "mil": "thou", "mils": "thou", '"': "inch", "Zoll": "inch", "RPM": "rpm", "rev": "revolution",
    "U": "revolution", "mK": "(m*K)", "kgK": "(kg*K)", "%": "percent", "‰": "permille", "sek": "s",
}  # fmt: skip
_WORD = re.compile(r'°?[^\W\d]+|[°%‰"]')
_POWER = re.compile(r"(?<=[^\W\d]|\))(?:\^|\*\*)?(-?\d)(?![\d^]|\*\*)")
_FACTORS = re.compile(r"(?:1/)?(?:[^\W\d]|[ /()]|\*(?!\*)|\^-?\d(?![\d^]))+")
_SYMBOL = (
    r"(?:[GMkKhdcmµμun]?(?:m|g|s|N|Nm|Nmm|Pa|J|W|Wh|Hz|V|A|K|l|L|bar|rad|mol|Ω|[oO]hm|T|F)"
    r"|[MG]pa|t|h|d|min|sec|hr|yr|in|ft|mils?|thou|lbf?|lbs|kips?|kgf|psi|ksi|hp|rpm|RPM|rev|U|ppm|dB|C|Grad"
    r"|deg(?:ree)?s? ?[CF]?|[°º] ?[CFK]?|(?:wt|at|vol)?\.? ?-?%|‰|H[VB]\d*|HRC|[€$£]|EUR|USD"
    r"|(?:second|minute|hour|day|year|cycle|radian|tonne|newton|micron|(?:milli)?met(?:er|re))s?|inch(?:es)?)"
    r"(?:\^?-?\d|⁻?[¹²³⁴])?"
)
_COMMON_UNIT = re.compile(rf"[-–1]|(?:1/)?\(?{_SYMBOL}(?:[ */·⋅.-]\(?{_SYMBOL}\)?){{0,4}}")
_DIFFERENCE = re.compile(r"[Δ∆]|^dT\b|(?i:delta|differen|\brise\b|\bdrop\b|increase|anstieg)")
_WIDE = str.maketrans("（）［］％", "()[]%")
_BRACKETS = re.compile(r"(.*\S)\s*\[([^\[\]]*)\]")
_LOOSE_FORMS = (
    re.compile(r"(.*?\S)\s*\(((?:[^()]|\([^()]*\))+)\)"),
    re.compile(r"(.*?\S)\s*\{(.+)\}"),
    re.compile(r"(.*?\S)(?: in| en| /|,) (\S{2,}|[%°NK])"),
    # `F/kN`, but neither the ratio `d/t` nor the rate `strokes/min`.
    re.compile(r"(?!(?:k?N|[mk][mg])/)([^/]*\w)/([mµμ]m|k?Nm?|[MG]Pa|N/mm[2²]|°C?|deg|bar|%)"),
)


def looks_like_unit(text: str) -> bool:
    """Whether `text` is made of the symbols that engineers commonly use."""
    return len(text) <= 30 and _COMMON_UNIT.fullmatch(text) is not None


def is_difference(name: str) -> bool:
    """Whether a temperature of this name is the same in °C and in K."""
    return bool(_DIFFERENCE.search(name))


def split_name(label: str) -> tuple[str, str]:
    """`"F_form [kN]"` gives `("F_form", "kN")`.

    Square brackets hold a unit unless they hold an index, as in `x[2]`. Round ones, `F in kN` and
    `F / kN` count only for a common unit, so that `Stress (max)` stays a name.
    """
    label = " ".join(unicodedata.normalize("NFC", label).translate(_WIDE).split())
    if len(label) > 300:
        return label, ""
    if (match := _BRACKETS.fullmatch(label)) and (not match[2].isdigit() or label.endswith(" [1]")):
        return match[1], match[2].strip()
    for form in _LOOSE_FORMS:
        match = form.fullmatch(label)
        if match and looks_like_unit(unit := match[2].strip()) and unit != "1":
            return match[1], unit
    return label, ""


def to_unit(value: object, unit: str) -> float:
    """A number, or text such as `2,5` or `0.1 in`, as a finite number in `unit`."""
    if isinstance(value, str):
        number = _read_quantity(value.strip(), unit)
    elif isinstance(value, float | Real) and not isinstance(value, bool):
        try:
            number = float(value)
        except OverflowError:
            number = math.inf
    else:
        raise InputError("A number is needed.")
    if not math.isfinite(number):
        raise InputError("A finite number is needed.")
    return number


def convert(values: Any, from_unit: str, to_unit: str) -> Any:
    """A number, array or Series in another unit. Where either unit is not stated, nothing changes."""
    if from_unit == to_unit or not from_unit or not to_unit:
        return values
    factor, offset = _conversion(from_unit, to_unit)
    if (factor, offset) == (1, 0):
        return values
    return _tidy(values * factor + offset)


def _tidy(values: Any) -> Any:
    """Round off the last bits, so that 0.3 in is the same level as 7.62 mm and not just beyond it."""
    if isinstance(values, float):
        return float(f"{values:.14g}")
    tidied = values.copy()
    tidied[:] = [float(f"{value:.14g}") for value in values.tolist()]
    return tidied


def _read_quantity(text: str, unit: str) -> float:
    digits, given = split_quantity(text)
    point = read_number(digits, ".")
    if "," in digits:
        comma = read_number(digits, ",")
        if not math.isnan(point) and not math.isnan(comma):
            raise InputError(f"“{digits}” could mean {comma:g} or {point:g}. Write it as one of those.")
        point = comma if math.isnan(point) else point
    if math.isnan(point):
        raise InputError(f"“{text[:40]}” is not a number." if text else "A number is needed.")
    if given and not unit:
        raise InputError(f"“{text}” has a unit, but this parameter has none. Give a plain number.")
    return convert(point, given, unit)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _spell(unit: str) -> str:
    text = unicodedata.normalize("NFKC", unit.replace("º", "°")).replace("−", "-").strip()
    if text in ("-", "–", "1"):
        return "dimensionless"
    text = re.sub(r"(?:°|deg(?:rees?)?|Grad) ?([CFK])\b", r"°\1", text)
    text = _POWER.sub(r"^\1", re.sub(r"[·⋅]|[-.](?=[^\W\d])", "*", text))
    return _WORD.sub(lambda word: _ALIASES.get(word[0], word[0]) if text != "mK" else "mK", text)


def _parse(spelt: str) -> Any:
    """The pint unit, or None. pint evaluates arithmetic, so it sees only short products of powers."""
    if len(spelt) > 60 or not _FACTORS.fullmatch(spelt):
        return None
    try:
        return _registry().parse_units(spelt)
    except Exception:  # pint's parser fails in many ways, assertions and tokenizer errors among them
        return None


@lru_cache(maxsize=1024)
def _conversion(from_unit: str, to_unit: str) -> tuple[float, float]:
    """The factor and the offset that lead from one unit to the other."""
    names = [_spell(from_unit), _spell(to_unit)]
    if names[0].replace(" ", "") == names[1].replace(" ", "") and not any(map(_parse, names)):
        return 1, 0
    if {"degC", "degF", "K"} & set(names):
        names = [{"C": "degC", "F": "degF"}.get(name, name) for name in names]
    if {"1/min", "min^-1", "1/s", "s^-1", "Hz"} & set(names):
        names = ["1/min" if name in ("rpm", "revolution/min") else name for name in names]
    source, goal = units = [_parse(name) for name in names]
    refusal = f"{from_unit} cannot be converted to {to_unit}"
    for unit, given in zip(units, (from_unit, to_unit), strict=True):
        if unit is None:
            raise InputError(f"{refusal}: “{given}” is not a known unit.")
    registry = _registry()
    try:
        # Root units keep the radian, so an angle is not taken for a percentage.
        (source_size, source_root), (goal_size, goal_root) = map(registry.get_root_units, units)
        if source_root == goal_root:
            zero, one = (registry.Quantity(x, source).to(goal).magnitude for x in (0.0, 1.0))
            factor = float(source_size / goal_size)
            if math.isclose(one - zero, factor):  # not so for decibels
                return factor, float(zero)
    except TypeError, ValueError, ArithmeticError:
        pass
    raise InputError(f"{refusal}: they measure different things.")
