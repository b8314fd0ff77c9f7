"""The three ways to plan runs: from ranges, from what the metamodels do not know, and from one design."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import metamodels
from knowledge import store
from knowledge.assessment.known import Known, known_of
from knowledge.assessment.reading import read_design, stated
from knowledge.assessment.verdicts import forbidden
from knowledge.models.plans import PlannedRun
from knowledge.models.releases import Metamodel
from knowledge.planning.planned import add_runs, pending_runs, tabulate, unrun
from knowledge.planning.ranges import Range, read_range
from metamodels.planning.space import METHODS
from products.errors import InputError
from products.models.parts import Part
from products.models.studies import Study
from products.pooling import SOURCE, pooled_runs
from slassy.accounts.models import User

if TYPE_CHECKING:
    from metamodels.planning.curve import LearningCurve

FOCUSES = {"everywhere": "to reduce the error everywhere", "limits": "to settle verdicts near the limits"}


def plan_study(
    part: Part,
    user: User | None,
    inputs: Sequence[Range],
    method: str = "latin",
    runs: int | None = None,
    levels: int = 3,
    seed: int = 0,
) -> list[PlannedRun]:
    from metamodels.planning import plans

    known = known_of(part)
    steps = {"factorial": levels, "composite": 3}.get(method)
    ranges = [read_range(known, each, steps) for each in inputs]
    done = pooled_runs(part)

    def allowed(designs: pd.DataFrame) -> np.ndarray:
        return _within_rules(known, designs) & unrun(designs, done)

    designs = plans.plan_study(ranges, method, runs, levels, allowed, seed)
    units = {each.name: each.unit for each in ranges}
    return add_runs(part, user, designs.to_dict("records"), units, METHODS[method])


def plan_next_runs(part: Part, user: User | None, count: int, focus: str = "everywhere") -> list[PlannedRun]:
    known = known_of(part)
    models = [target.model for target in known.targets.values() if target.model]
    if not models:
        raise InputError(
            "No metamodel is released yet. Plan a first study from ranges, and upload its results."
        )
    limits = {target.name: target.bounds for target in known.limited if target.model}
    if focus == "limits" and not limits:
        raise InputError("No learnt target has a limit yet. Set one, or plan runs everywhere.", "focus")
    # Where experiments and simulations are pooled, it is simulations that are planned.
    simulated = {SOURCE: str(Study.Source.SIMULATION)}

    def allowed(designs: pd.DataFrame) -> np.ndarray:
        return _within_rules(known, designs) & np.asarray(
            designs.get(SOURCE, simulated[SOURCE]) == simulated[SOURCE]
        )

    pending = tabulate(part, list(pending_runs(part)))[1].assign(**simulated)
    with threadpool_limits(1):
        designs = metamodels.next_runs(
            models, count, limits=limits if focus == "limits" else None, pending=pending, allowed=allowed
        )
    recorded = part.parameters.values_list("name", flat=True)
    records = designs.loc[:, designs.columns.isin(list(recorded))].to_dict("records")
    if not records:
        raise InputError("Only the inputs from recordings vary, and those cannot be planned.")
    return add_runs(part, user, records, _units(known), f"Chosen {FOCUSES[focus]}")


def plan_design(part: Part, user: User | None, given: Any) -> PlannedRun:
    """Ask for one design to be run, as a designer does whose verdict is unknown or marginal."""
    known = known_of(part)
    design = stated(read_design(known, given))
    if not _within_rules(known, pd.DataFrame([design]))[0]:
        raise InputError(
            "This design breaks a rule or cannot be built, so no run could make it pass.", "design"
        )
    # A run states the part's parameters, and of the other dimensions those that the design changes.
    recorded = set(part.parameters.values_list("name", flat=True))
    wanted = {
        name: value
        for name, value in design.items()
        if name in recorded or (name in known.dimensions and value != known.variables[name].default)
    }
    if not wanted:
        raise InputError("The design gives no value to plan a run with.", "design")
    return add_runs(part, user, [wanted], _units(known), "A design to be checked")[0]


def learning_curve(metamodel: Metamodel) -> LearningCurve:
    return _learning_curve(metamodel, metamodel.digest)


@lru_cache(maxsize=256)
def _learning_curve(metamodel: Metamodel, digest: str) -> LearningCurve:
    from metamodels.planning import curve

    with threadpool_limits(1):
        return curve.learning_curve(store.opened(metamodel))


def _within_rules(known: Known, designs: pd.DataFrame) -> np.ndarray:
    columns = {
        name: designs[name].to_numpy(float if each.categories is None else object)
        for name, each in known.variables.items()
        if name in designs
    }
    return ~forbidden(known, columns, len(designs))


def _units(known: Known) -> dict[str, str]:
    return {name: each.unit for name, each in known.variables.items()}
