"""How the targets and the verdict change around a design: along each parameter, and over two."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from knowledge.assessment.companions import accompanied
from knowledge.assessment.known import Known
from knowledge.assessment.reading import Design, find_variable, repeated
from knowledge.assessment.targets import Columns
from knowledge.assessment.variables import Variable
from knowledge.assessment.verdicts import VERDICTS, Assessments, assess, plain
from products.errors import InputError

CURVE_POINTS, MAP_POINTS = 41, 81
MOST_CURVES, MOST_CATEGORIES = 50, 60


def profile(
    known: Known, design: Design, parameters: Sequence[str] = (), points: int = CURVE_POINTS
) -> list[dict[str, Any]]:
    """A curve for each parameter over its studied range, with the others as in the design."""
    if len(parameters) > MOST_CURVES:
        raise InputError(f"Ask for at most {MOST_CURVES} parameters at a time.", "parameters")
    variables = [
        _varied(known, name, "parameters") for name in parameters or list(known.leading)[:MOST_CURVES]
    ]
    grids = [_grid(variable, points) for variable in variables]
    ends = np.cumsum([0, *map(len, grids)]).tolist()
    stretches = [slice(*pair) for pair in pairwise(ends)]
    columns = repeated(design, ends[-1])
    for variable, grid, rows in zip(variables, grids, stretches, strict=True):
        for name, column in _swept(known, design, {variable.name: grid}).items():
            columns[name][rows] = column
    assessments = assess(known, columns, ends[-1])
    return [
        {"name": variable.name, "unit": variable.unit, "values": grid.tolist(), **_along(assessments, rows)}
        for variable, grid, rows in zip(variables, grids, stretches, strict=True)
    ]


def feasible_map(known: Known, design: Design, x: str, y: str, only_limited: bool = False) -> dict[str, Any]:
    """Rows go with `y`, and each row's entries with `x`."""
    across, up = _varied(known, x, "x"), _varied(known, y, "y")
    if across is up:
        raise InputError("A map needs two different parameters.", "y")
    xs, ys = _grid(across, MAP_POINTS), _grid(up, MAP_POINTS)
    count = len(xs) * len(ys)
    columns = _swept(known, design, {across.name: np.tile(xs, len(ys)), up.name: ys.repeat(len(xs))})
    assessments = assess(known, columns, count, [] if only_limited else None)
    return {
        "x": {"name": across.name, "unit": across.unit, "values": xs.tolist()},
        "y": {"name": up.name, "unit": up.unit, "values": ys.tolist()},
        "rows": [_along(assessments, slice(start, start + len(xs))) for start in range(0, count, len(xs))],
    }


def _swept(known: Known, design: Design, grids: Columns) -> Columns:
    moving = {name: each for name, each in known.companions.items() if each.leader in grids}
    return accompanied(moving, repeated(design, len(next(iter(grids.values())))) | grids, kept=grids)


def _varied(known: Known, label: str, field: str) -> Variable:
    variable, _ = find_variable(known, label, field)
    if not variable.varied:
        raise InputError(f"The studies did not vary {variable.name}, so its effect is not known.", field)
    return variable


def _grid(variable: Variable, count: int) -> np.ndarray:
    if variable.categories:
        return np.array(variable.categories[:MOST_CATEGORIES], object)
    grid = np.linspace(*variable.span, count)
    return np.unique(grid.round()) if variable.integer else grid


def _along(assessments: Assessments, rows: slice) -> dict[str, Any]:
    return {
        "verdicts": [VERDICTS[code] for code in assessments.verdict[rows].tolist()],
        "targets": {
            name: {
                "value": plain(each.value[rows]),
                "lower": plain(each.lower[rows]),
                "upper": plain(each.upper[rows]),
                "inside": each.inside[rows].tolist(),
            }
            for name, each in assessments.estimates.items()
            if each.target.model
        },
    }
