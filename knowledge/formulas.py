"""Engineers' formulas, read and checked once; `knowledge.arithmetic` works them out."""

import ast
import math
import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import Literal, Protocol

import numpy as np

from knowledge.arithmetic import ARITHMETIC, FUNCTIONS, HOLDS, evaluate
from products.errors import InputError
from products.units import convert

LONGEST, MOST_NODES = 500, 250

Kind = Literal["number", "condition", "category"]

_ANGLES = {"asin": "rad", "acos": "rad", "atan": "rad", "radians": "rad", "degrees": "deg"}
_SIGNS = {"^": "**", "²": "**2", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=": "==", "×": "*", "−": "-"}
_TOKENS = r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]*)`|(?P<comma>\d,\d)|[<>=!]=|<>|[=^²≤≥≠×−]"""


class Named(Protocol):
    @property
    def unit(self) -> str: ...
    @property
    def categories(self) -> tuple[str, ...] | None: ...


class Formula:
    """Raises InputError unless `text` gives a `kind` from `names`."""

    def __init__(self, text: str, names: Mapping[str, Named], kind: Kind) -> None:
        self.text, self._names = text, names
        self.uses: list[str] = []
        self._tree = self._parse(" ".join(text.split()))
        if self._kind(self._tree) != kind:
            example = "a comparison, such as a <= b / 2" if kind == "condition" else "a number, such as a / b"
            raise _refusal(f"The formula must give {example}.")
        self._unit(self._tree)

    def __call__(self, columns: Mapping[str, np.ndarray], count: int) -> np.ndarray:
        names = {f"_{index}": columns[name] for index, name in enumerate(self.uses)}
        with np.errstate(all="ignore"):
            return evaluate(self._tree, names | {"pi": np.pi}) + np.zeros(count)

    def _parse(self, text: str) -> ast.expr:
        if len(text) > LONGEST:
            raise _refusal(f"A formula can have at most {LONGEST} characters.")
        words = [name for name in self._names if name in text and re.fullmatch(r"[^\W\d][\w ]*", name)]
        plain = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
        source = re.sub(rf"{_TOKENS}|(?<![\w.])(?P<plain>{plain})(?![^\W²]|\()", self._translate, text)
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
        if name in ("sin", "cos", "tan"):
            inner = list(ast.walk(arguments[0]))
            converted = any(getattr(node, "id", "") in ("radians", "pi") for node in inner)
            units = {named.unit.lower() for named in map(self._named, inner) if named}
            literal = isinstance(arguments[0], ast.Constant) and abs(evaluate(arguments[0], {})) > math.tau
            if literal or (units & {"deg", "°", "degree", "degrees", "grad"} and not converted):
                raise _refusal(
                    f"{name} takes radians, and this angle is in degrees: write {name}(radians(…))."
                )

    def _unit(self, node: ast.AST) -> str:
        """Empty where it is not plain to see, as after a product, which may be the author's conversion.

        Numbers are taken as they are, so one in mm must not be compared with, or added to, one in µm.
        """
        units = [unit for child in ast.iter_child_nodes(node) if (unit := self._unit(child))]
        match node:
            case ast.Name() if named := self._named(node):
                return named.unit
            case ast.Call(func=ast.Name(id=name)) if name in _ANGLES:
                return _ANGLES[name]
            case (
                ast.Compare()
                | ast.UnaryOp()
                | ast.BinOp(op=ast.Add() | ast.Sub())
                | ast.Call(func=ast.Name(id="abs" | "min" | "max"))
            ) if units:
                for first, second in pairwise(units):
                    _check_same_size(first, second)
                return "" if isinstance(node, ast.Compare) else units[0]
        return ""


def _check_same_size(first: str, second: str) -> None:
    try:
        zero, one = (convert(value, first, second) for value in (0.0, 1.0))
    except InputError:
        return  # a rule of thumb may well add unlike things
    if not math.isclose(one - zero, 1):  # °C and K differ by a sum, which the author may have made
        raise _refusal(
            f"The formula mixes {first} with {second}, and numbers are taken as they are. "
            f"Convert one of them: 1 {first} is {one:.6g} {second}."
        )


def _refusal(message: str) -> InputError:
    return InputError(message, "formula")
