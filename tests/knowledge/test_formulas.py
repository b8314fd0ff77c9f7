import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.assessment.variables import Variable
from knowledge.formulas import Formula
from products.errors import InputError

VALUES = {"a": 3.0, "b": 0.1, "Blank thickness": 2.0, "µ (dry)": 0.5, "angle": 45.0, "gap": math.nan}
NAMES = {name: Variable(name, "deg" if name == "angle" else "") for name in VALUES}
NAMES |= {"a": Variable("a", "mm"), "gap": Variable("gap", "µm")}
NAMES["steel"] = Variable("steel", categories=("DC04", "a=b"))
COLUMNS = {name: np.array([value]) for name, value in VALUES.items()} | {"steel": np.array(["a=b"], object)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 * a^2 + 1", 19),
        ("-a² × Blank thickness", -18),
        ("max(a, 4, `µ (dry)`) / `µ (dry)`", 8),
        ("tan(radians(angle))", 1),
        ('1 if steel = "a=b" else 2', 1),
        ("9^9^9^9", math.nan),
        ("a / 0", math.nan),
        ("1 if gap > 0 else 2", math.nan),
        ("gap^0", math.nan),
    ],
)
def test_numbers(text, expected):
    assert Formula(text, NAMES, "number")(COLUMNS, 1)[0] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a * b ≤ 0.3", 1),
        ("a * b > 0.3", 0),
        ("1 < a < 2", 0),
        ("a * b - 0.3 <= 0", 1),
        ("degrees(atan(a)) > angle", 1),
        ("gap / 1000 < a or a + angle > 0", 1),
        ('steel <> "DC04" and not a > 5', 1),
        ("gap > 0 or a > 0", 1),
        ("gap > 0 and a < 0", 0),
        ("not gap > 0", math.nan),
        ("sqrt(-a) != 1", math.nan),
    ],
)
def test_conditions_are_true_false_or_open(text, expected):
    assert Formula(text, NAMES, "condition")(COLUMNS, 1)[0] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("angel < 3", "Did you mean angle?"),
        ("a + 1", "must give a comparison"),
        ("a < 2,5", "ambiguous"),
        ("a < 2 mm", "without units"),
        ("tan(angle) < 1", "takes radians"),
        ("a * tan(30) < 1", "takes radians"),
        ("atan(b) < angle", "mixes rad with deg"),
        ("b < 1 and max(a, 2) - gap > 0", "1 mm is 1000 µm"),
        ('steel == "DC4"', "not one of"),
        ("steel > 3", "Compare a category"),
        ("a.real > 1", "can hold only"),
        ("open(a) > 1", "no function"),
        ("sqrt(a, b) > 1", "one value"),
        ("-" * 400 + "a > 1", "too long"),
    ],
)
def test_mistakes_are_named_when_saved(text, words):
    with pytest.raises(InputError) as refusal:
        Formula(text, NAMES, "condition")
    assert words in str(refusal.value)


UNITS = {"w": "mm", "h": "mm", "L": "m", "A": "m²", "S": "mm2", "F": "kN", "Rm": "MPa", "thin": "%", "mu": ""}
UNITS |= {"phi": "deg", "T": "°C", "Tk": "K", "v": "m/s", "t": "s", "E": "J", "odd": "widgets", "rise": "K"}
MEASURED = {name: Variable(name, unit) for name, unit in UNITS.items()}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("w * h <= A", "w * h / 10^6 <= A"),
        ("w * h / 1000 <= A", "(w / 1000) * (h * 0.001) <= A"),
        ("w * 2 <= L", "w * 2 <= L * 1000"),
        ("w * 1000 <= L", "w / 1000 <= L"),
        ("mu * w + L > 3", "mu * w + 1e3 * L > 3"),
        ("sqrt(A) > w", "sqrt(S) > w"),
        ("pi * w^2 / 4 < A", "pi * w^2 / 4 < S"),
        ("w / L <= 0.5", "w / L * 0.001 <= 0.5"),
        ("ln(w / L) < 1", "ln(w / h) < 1"),
        ("F / S <= Rm", "1000 * F / S <= Rm"),
        ("F / (S * Rm) <= 1", "1000 * F / (S * Rm) <= 1"),
        ("F * L <= E", "F * w <= E"),
        ("v * t < w", "v * t < L"),
        ("w * (1 - thin) > h", "w * (1 - thin / 100) > h"),
        ("(w if mu > 1 else L) > 2", "(w if mu > 1 else h) > 2"),
        ("floor(2 * w) < L", "floor(2 * w) < h"),
        ("tan(phi / 2) < 1", "tan(phi / 2 * pi / 180) < 1"),
        ("(w - h) / w < thin", "(w - h) / w * 100 < thin"),
        ("w / h - 1 < thin", "w / h - 1 < thin / 100"),
        ("T < 0.4 * Tk", "T + 273 < 0.4 * Tk"),
        ("tan(radians(atan(mu) / 2)) < 1", "tan(radians(phi / 2)) < 1"),
        ("degrees(phi) < 30", "degrees(atan(w / h)) < phi"),
        ("atan(mu) * 2 < phi", "atan(mu) * 57.3 < phi"),
    ],
)
def test_units_are_seen_through_products(wrong, right):
    with pytest.raises(InputError, match=r"taken as they are|takes radians"):
        Formula(wrong, MEASURED, "condition")
    assert Formula(right, MEASURED, "condition").uses


@pytest.mark.parametrize(
    "text",
    [
        *["thin < 20", "F / S < 0.3", "T + 273 < Tk", "phi / w < 25", "odd * w < L", "w^mu < L", "0 * w < h"],
        *["thin < 5 + 20 * w / h", "w / h < phi", "rise < T / 10"],
    ],
)
def test_a_rule_of_thumb_is_taken_as_it_is(text):
    assert Formula(text, MEASURED, "condition").uses


PIECES = ["a", "gap", "steel", '"DC04"', "0", "9e99", "pi", "min(", "sqrt(", "(", ")", ", ", "`", "\0"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *"+-/^<=", " if ", " else ", " and ", "not "]), max_size=7))
def test_whatever_is_accepted_can_be_evaluated(pieces):
    for kind in "number", "condition":
        with suppress(InputError):
            assert Formula("".join(pieces), NAMES, kind)(COLUMNS, 1).shape == (1,)
