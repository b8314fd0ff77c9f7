"""Optional steps between the runs and a learner. Each is learnt anew from every split's training runs."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from metamodels.errors import DataError
from metamodels.forms.filling import Filled, Filler
from metamodels.sample import Sample, level_counts
from metamodels.study import Study

if TYPE_CHECKING:
    from metamodels.learners.base import Effort, Fit, Learner

LEAST_KEPT = 0.25
MOST_NAMED = 8


@dataclass(frozen=True)
class Filters:
    """`outliers` is the largest |z| of an input, and `correlation` the largest |r| between two inputs.

    `impute` fills gaps from the nearest runs for every learner, also one that has its own way with gaps.
    """

    outliers: float | None = None
    correlation: float | None = None
    impute: bool = False

    def __post_init__(self) -> None:
        if self.outliers is not None and not _within(self.outliers, 1, np.inf):
            raise DataError("The outlier filter needs a z-score above 1, such as 3.")
        if self.correlation is not None and not _within(self.correlation, 0, 1):
            raise DataError("The correlation filter needs a limit between 0 and 1, such as 0.6.")

    def optimise(self, learner: Learner, sample: Sample, effort: Effort) -> Fit:
        kept = np.asarray(~self.far_out(sample).any(axis=1))
        if not kept.all():
            sample = sample.take(kept)
        if dropped := self.repeating(sample):
            sample = sample.only(np.setdiff1d(np.arange(sample.x.shape[1]), list(dropped)))
        filler = Filler.learn(sample) if self.impute else None
        fit = learner.optimise(filler.filled(sample) if filler else sample, effort)
        if filler:
            fit = replace(fit, form=Filled(filler, fit.form))
        if fit.held_out is None or kept.all():
            return fit
        held_out = np.full((len(kept), *fit.held_out.shape[1:]), np.nan)
        held_out[kept] = fit.held_out
        return replace(fit, held_out=held_out)

    def far_out(self, sample: Sample) -> np.ndarray:
        """Marks the outlying cells. The rarer of just two values is no outlier."""
        if self.outliers is None:
            return np.zeros(sample.x.shape, bool)
        return np.asarray((abs(_z_scores(sample)) > self.outliers) & (level_counts(sample.x) > 2))

    def repeating(self, sample: Sample) -> dict[int, tuple[int, float]]:
        """Each dropped input, with the earlier one that it follows and their correlation."""
        if self.correlation is None:
            return {}
        z = _z_scores(sample)
        z /= np.maximum(np.linalg.norm(z, axis=0), 1e-300)
        dropped: dict[int, tuple[int, float]] = {}
        for start in range(0, z.shape[1], 256):
            for column, row in enumerate(z[:, start : start + 256].T @ z[:, start:], start):
                if column not in dropped:
                    for other in (start + np.flatnonzero(abs(row) > self.correlation)).tolist():
                        if other > column:
                            dropped.setdefault(other, (column, float(row[other - start])))
        return dropped

    def announced(self, study: Study) -> tuple[Study, dict[str, Any]]:
        """What the filters do to all runs: the study with notes and narrower ranges, and the lists."""
        far_out = self.far_out(study.sample)
        kept = study.sample.take(np.flatnonzero(~far_out.any(axis=1)))
        if len(kept) < max(LEAST_KEPT * len(study.y), 8):
            raise DataError(f"The outlier filter would leave only {len(kept)} of the {len(study.y)} runs.")
        if lost := [name for code, name in enumerate(study.classes) if (kept.y == code).sum() < 2]:
            raise DataError(f"The outlier filter would remove nearly all runs of the class “{lost[0]}”.")
        names = [each.name for each in study.inputs]
        outliers = [
            {"row": int(study.rows[run]) + 1, "inputs": [names[i] for i in np.flatnonzero(far_out[run])]}
            for run in np.flatnonzero(far_out.any(axis=1))
        ]
        dropped = [
            {"input": names[column], "follows": names[first], "correlation": correlation}
            for column, (first, correlation) in sorted(self.repeating(kept).items())
        ]
        inputs, notes = study.inputs, list(study.notes)
        if outliers:
            ranges = zip(
                inputs, np.fmin.reduce(kept.x).tolist(), np.fmax.reduce(kept.x).tolist(), strict=True
            )
            inputs = [e if e.categories or np.isnan(a) else replace(e, low=a, high=b) for e, a, b in ranges]
            notes.append(
                f"{len(outliers)} runs have an input beyond |z| = {self.outliers:g}, and were tested but not "
                "learnt from."
            )
        if dropped:
            pairs = [f"{e['input']} (r = {e['correlation']:.2f} with {e['follows']})" for e in dropped]
            notes.append(f"The correlation filter dropped {len(dropped)} inputs: {_some(pairs)}.")
        study = replace(study, inputs=inputs, notes=notes, filters=asdict(self))
        return study, {"outliers": outliers, "dropped": dropped}


def _z_scores(sample: Sample) -> np.ndarray:
    """0 for gaps and categories."""
    known = ~np.isnan(sample.x) & np.equal(sample.categories, 0)
    counts = np.maximum(known.sum(axis=0), 1)
    centred = np.where(known, sample.x - np.where(known, sample.x, 0).sum(axis=0) / counts, 0)
    varied = np.fmax.reduce(sample.x) > np.fmin.reduce(sample.x)
    return centred * varied / np.maximum(np.sqrt(np.square(centred).sum(axis=0) / counts), 1e-300)


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float | np.number) and bool(low < value < high)


def _some(items: list[str]) -> str:
    rest = len(items) - MOST_NAMED
    return ", ".join(items[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
