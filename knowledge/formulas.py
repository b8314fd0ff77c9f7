"""Engineers' formulas, read and checked once; `knowledge.arithmetic` works them out."""

import ast
import math
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import reduce
from typing import Literal, Protocol

import numpy as np

from knowledge.arithmetic import ARITHMETIC, FUNCTIONS, HOLDS, evaluate
from knowledge.measures import Measure, as_number, check_zeros, joined
from products.errors import InputError
from products.units import is_difference

LONGEST, MOST_NODES = 500, 250

Kind = Literal["number", "condition", "category"]

_ANGLES = {"asin": "rad", "acos": "rad", "atan": "rad", "radians": "rad", "degrees": "deg"}
_TAKES = {"radians": "deg", "degrees": "rad"}
_SIGNS = {"^": "**", "²": "**2", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=": "==", "×": "*", "−": "-"}
_WORD = r"[^\W\d][\w ]*"
_TOKENS = r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]*)`|(?P<comma>\d,\d)|[<>=!]=|<>|[=^²≤≥≠×−]"""


class Named(Protocol):
    @property
    def unit(self) -> str: ...
    @property
    def categories(self) -> tuple[str, ...] | None: ...


class Formula:
    """Raises InputError unless `text` gives a `kind` from `names`; `derived` has the units of some."""

    def __init__(
        self, text: str, names: Mapping[str, Named], kind: Kind, derived: Mapping[str, Measure] = {}
    ) -> None:
        self.text, self._names, self._derived = text, names, derived
        self.uses: list[str] = []
        self._tree = self._parse(" ".join(text.split()))
        if self._kind(self._tree) != kind:
            example = "a comparison, such as a <= b / 2" if kind == "condition" else "a number, such as a / b"
            raise _refusal(f"The formula must give {example}.")
        self._measured = self._measure(self._tree)

    def __call__(self, columns: Mapping[str, np.ndarray], count: int) -> np.ndarray:
        names = {f"_{index}": columns[name] for index, name in enumerate(self.uses)}
        with np.errstate(all="ignore"):
            return evaluate(self._tree, names | {"pi": np.pi}) + np.zeros(count)

    def _parse(self, text: str) -> ast.expr:
        if len(text) > LONGEST:
            raise _refusal(f"A formula can have at most {LONGEST} characters.")
        source = _tokens(text, self._names).sub(self._translate, text)
        try:
            tree = ast.parse(source.strip(), mode="eval").body
        except SyntaxError, ValueError, MemoryError:
            raise _refusal(
                "The formula cannot be read. Check its brackets and signs, give numbers without units, "
                "and put `backticks` around a name that has signs in it."
            ) from None
        if sum(1 for _ in ast.walk(tree)) > MOST_NODES:
            raise _refusal("The formula is too long; move a part of it into a derived quantity.")
        return tree

    def _translate(self, token: re.Match[str]) -> str:
        if token["comma"]:
            raise _refusal(f"“{token[0]}” is ambiguous: write a decimal point, or a space after the comma.")
        name = token["plain"] or token["quoted"]
        if name is None:
            return _SIGNS.get(token[0], token[0])
        if name not in self._names:
            raise self._stranger(name)
        if name not in self.uses:
            self.uses.append(name)
        return f" _{self.uses.index(name)} "

    def _stranger(self, name: str) -> InputError:
        close = get_close_matches(name, self._names, 1)
        hint = f"Did you mean {close[0]}?" if close else "A target gets a limit instead of a rule."
        return _refusal(f"“{name}” is not an input or a derived quantity of this part. {hint}")

    def _named(self, node: ast.AST) -> Named | None:
        slots = {f"_{index}": self._names[name] for index, name in enumerate(self.uses)}
        return slots.get(node.id) if isinstance(node, ast.Name) else None

    def _names_in(self, node: ast.expr) -> list[str]:
        slots = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return [name for index, name in enumerate(self.uses) if f"_{index}" in slots]

    def _kind(self, node: ast.expr) -> Kind:
        match node:
            case ast.Constant(value=str()):
                return "category"
            case ast.Constant(value=int() | float() as value) if (
                not isinstance(value, bool) and value < 1e300
            ):
                return "number"
            case ast.Name(id="pi"):
                return "number"
            case ast.Name(id=name):
                if (named := self._named(node)) is None:
                    raise self._stranger(name)
                return "number" if named.categories is None else "category"
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._all("condition", operand)
            case ast.BoolOp(values=values):
                return self._all("condition", *values)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in ARITHMETIC:
                return self._all("number", operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in ARITHMETIC:
                return self._all("number", left, right)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                self._all("condition", test)
                return self._all("number" if self._kind(body) == "number" else "condition", otherwise, body)
            case ast.Compare(left=left, ops=ops, comparators=rest) if set(map(type, ops)) <= set(HOLDS):
                if (kind := self._kind(left)) == "category":
                    self._check_categories(node)
                else:
                    self._all("number", *rest, *([] if kind == "number" else [left]))
                return "condition"
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                self._all("number", *arguments)
                self._check_call(name, arguments)
                return "number"
        raise _refusal("A formula can hold only numbers, names, + - * / ^, comparisons, and, or, not.")

    def _all(self, kind: Kind, *nodes: ast.expr) -> Kind:
        for node in nodes:
            if (found := self._kind(node)) != kind:
                raise _refusal(f"The formula has a {found} where a {kind} is needed.")
        return kind

    def _check_categories(self, node: ast.Compare) -> None:
        named = self._named(node.left)
        match node:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[ast.Constant(value=str(text))]) if (
                named
            ):
                if named.categories and text not in named.categories:
                    raise _refusal(f"“{text}” is not one of {', '.join(named.categories)}.")
            case _:
                raise _refusal('Compare a category with a text in quotes, such as Material == "DC04".')

    def _check_call(self, name: str, arguments: list[ast.expr]) -> None:
        if name not in FUNCTIONS:
            raise _refusal(f"There is no function “{name}”. There are {', '.join(FUNCTIONS)}.")
        several = name in ("min", "max")
        if not arguments or several != (len(arguments) > 1):
            raise _refusal(f"{name} takes {'two or more values' if several else 'one value'}.")

    def measure_in(self, unit: str) -> Measure:
        """Of the quantity that it defines, which is said to be in `unit`."""
        stated = Measure.of_unit(unit)
        joined(self._measured, stated)
        return stated if stated.powers else self._measured

    def _measure(self, node: ast.expr) -> Measure:
        """Refuses terms of one kind that meet in different units."""
        of = self._measure
        match node:
            case ast.Constant(value=int() | float() as number):
                return Measure.of_number(number)
            case ast.Name(id="pi"):
                return Measure.of_number(math.pi)
            case ast.Name(id=slot):
                name = self.uses[int(slot[1:])]
                return self._derived.get(name) or Measure.of_unit(self._names[name].unit)
            case ast.UnaryOp(operand=operand):
                return of(operand)
            case ast.BinOp(left=left, op=ast.Mult() | ast.Div() as op, right=right):
                return of(left) * of(right) ** (1 if isinstance(op, ast.Mult) else -1)
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                as_number(of(right))
                if not self._names_in(right):
                    with np.errstate(all="ignore"):
                        return of(left) ** float(evaluate(right, {"pi": np.pi}))
                as_number(of(left))
            case ast.BinOp(left=left, right=right):
                return joined(of(left), of(right))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                of(test)
                return joined(of(body), of(otherwise))
            case ast.Compare(left=left, comparators=rest):
                reduce(joined, map(of, [left, *rest]))
                if not any(isinstance(each, ast.Add | ast.Sub) for each in ast.walk(node)):
                    names = [name for name in self._names_in(node) if name not in self._derived]
                    check_zeros(self._names[name].unit for name in names if not is_difference(name))
            case ast.BoolOp(values=values):
                for value in values:
                    of(value)
            case ast.Call(func=ast.Name(id="abs" | "min" | "max" | "floor" | "ceil"), args=arguments):
                return reduce(joined, map(of, arguments))
            case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
                return of(argument) ** 0.5
            case ast.Call(func=ast.Name(id="sin" | "cos" | "tan" as name), args=[argument]):
                _check_radians(name, argument, of(argument))
            case ast.Call(func=ast.Name(id=name), args=[argument]):
                joined(as_number(of(argument)), Measure.of_unit(_TAKES.get(name, "")))
                return Measure.of_unit(_ANGLES.get(name, ""))
        return Measure()


def _check_radians(name: str, angle: ast.expr, measure: Measure) -> None:
    refusal = _refusal(f"{name} takes radians, and this angle is in degrees: write {name}(radians(…)).")
    if isinstance(angle, ast.Constant) and abs(evaluate(angle, {})) > math.tau:
        raise refusal
    try:
        joined(as_number(measure), Measure.of_unit("rad"))
    except InputError as error:
        raise (error if len(measure.powers) > 1 else refusal) from None


def mentioned(text: str, names: Iterable[str]) -> list[str]:
    """The names in a formula, in order, even if it cannot be worked out just now."""
    text = " ".join(text.split())
    return [
        name for token in _tokens(text, names).finditer(text) if (name := token["plain"] or token["quoted"])
    ]


def renamed(text: str, names: Iterable[str], renames: Mapping[str, str], quoting: bool = True) -> str:
    def spelt(token: re.Match[str]) -> str:
        name = token["plain"] or token["quoted"]
        new = renames.get(name, name)
        return token[0] if new == name else f"`{new}`" if quoting and not re.fullmatch(_WORD, new) else new

    text = " ".join(text.split())
    return _tokens(text, names).sub(spelt, text)


def _tokens(text: str, names: Iterable[str]) -> re.Pattern[str]:
    words = [name for name in names if name in text and re.fullmatch(_WORD, name)]
    plain = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"{_TOKENS}|(?<![\w.])(?P<plain>{plain})(?![^\W²]|\()")


def _refusal(message: str) -> InputError:
    return InputError(message, "formula")
