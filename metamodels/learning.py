"""Learn a metamodel in this process, or on a pool of processes."""

from collections.abc import Callable, Iterable
from typing import Any

from joblib import Parallel, cpu_count, delayed

from metamodels.errors import DataError
from metamodels.metamodel import Metamodel
from metamodels.outcome import Outcome
from metamodels.problem import Problem
from metamodels.suspects import refuse_strays

WORTH_A_POOL = 8.0  # seconds of work; starting the processes takes a few


def learn(
    inputs: Any,
    target: Any,
    protocol: str = "auto",
    learners: Iterable[str] | None = None,
    groups: Any = None,
    seed: int = 0,
    workers: int | None = None,
    *,
    cut: float | str | None = None,
    hold_out: object = None,
    outliers: float | None = None,
    correlation: float | None = None,
    impute: bool = False,
    keep_suspects: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Metamodel:
    """Learn `target` (a Series, NaN for a failed run) from `inputs` (a DataFrame, text for categories).

    Runs with the same inputs, or the same entry in `groups`, share a fold. `workers=1` stays in the calling
    process; by default a long job uses every core. The result depends on `seed`, never on `workers`.

    A target of text is learnt as classes, and so is a number with a `cut` at a threshold or the "median".
    `hold_out` names a group to test on its own. The other options are those of `Filters`.
    A result out of all proportion, such as -9999 or 1e30, is refused unless `keep_suspects` is set.
    """
    problem = Problem.prepare(
        inputs,
        target,
        protocol,
        learners,
        groups,
        seed,
        cut=cut,
        hold_out=hold_out,
        outliers=outliers,
        correlation=correlation,
        impute=impute,
    )
    if not keep_suspects:
        refuse_strays(target, problem.study)
    return solve(problem, workers, progress)


def solve(
    problem: Problem, workers: int | None = None, progress: Callable[[float], None] | None = None
) -> Metamodel:
    if workers is None:
        workers = cpu_count() if problem.estimated_seconds > WORTH_A_POOL else 1
    if workers < 1:
        raise DataError("At least one worker is needed.")
    report = progress or (lambda share: None)
    done: dict[str, Outcome] = {}
    with Parallel(workers, return_as="generator", batch_size=1, pre_dispatch="all", max_nbytes=None) as pool:
        while pieces := problem.next_pieces(done):
            earlier = dict(done)
            outcomes = pool(delayed(problem.run)(piece, earlier) for piece in pieces)
            for piece, outcome in zip(pieces, outcomes, strict=True):
                done[piece] = outcome
                report(problem.progress(done))
    model = problem.conclude(done)
    report(1.0)
    return model
