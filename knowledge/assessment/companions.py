"""Parameters that always came with a category, as a yield strength does with its steel.

Changing one without the other leaves the studied domain, so curves, maps and searches move them together.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

import metamodels
from knowledge.assessment.targets import Columns
from knowledge.assessment.variables import Value
from products.pooling import SOURCE


@dataclass(frozen=True)
class Companion:
    """`values` holds its value for each category of its `leader`."""

    leader: str
    values: dict[str, Value]


def companions_of(model: metamodels.Metamodel) -> dict[str, Companion]:
    found: dict[str, Companion] = {}
    inputs, x = model.inputs, model.study.x
    # Of two categories, the finer one leads.
    for column in sorted(range(len(inputs)), key=lambda column: -len(inputs[column].categories)):
        leader = inputs[column].name
        if leader in found or not 0 < 2 * len(inputs[column].categories) <= len(x):
            continue
        runs = x[~np.isnan(x[:, column])]
        _, first, codes = np.unique(runs[:, column], return_index=True, return_inverse=True)
        designs = [model.study.design(run) for run in runs[first]]
        for other in np.flatnonzero((runs == runs[first][codes]).all(axis=0)):
            name = inputs[other].name
            if name not in (leader, SOURCE, *found, *(each.leader for each in found.values())):
                found[name] = Companion(leader, {design[leader]: design[name] for design in designs})
    return found


def accompanied(companions: dict[str, Companion], designs: Columns, kept: Collection[str] = ()) -> Columns:
    """The designs with each companion, but for those `kept`, set to the value that goes with its leader."""
    designs = dict(designs)
    for name, each in companions.items():
        if name not in kept:
            pairs = zip(designs[each.leader].tolist(), designs[name].tolist(), strict=True)
            designs[name] = np.array([each.values.get(*pair) for pair in pairs], designs[name].dtype)
    return designs
