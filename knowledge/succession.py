"""Whether a new metamodel should take over from the released one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import metamodels
from knowledge import snapshots, store, track_record
from knowledge.models.jobs import Training
from knowledge.models.releases import Metamodel
from knowledge.snapshots import Runs
from metamodels.inputs import split_unit
from metamodels.learners.registry import is_readable
from products.templatetags.display import error

# Out-of-fold errors are not independent, so the test is strict, and a small loss never counts.
SIGNIFICANCE = 0.01
NOTABLE_RATIO = 1.2
NEGLIGIBLE_SHARE = 0.002  # of a guess's error: on runs without noise, any two errors differ significantly
GROSS_RATIO = 3.0  # times the released one's error on its own runs
OTHER_SCALE = 50.0
FEWEST_TO_DOUBT = 8  # new runs


@dataclass(frozen=True)
class Judgement:
    fit: bool
    reason: str


@dataclass(frozen=True)
class Version:
    model: metamodels.Metamodel
    training: Training
    runs: Runs

    @property
    def results(self) -> pd.Series:
        return self.runs.target.iloc[self.model.study.rows]

    @property
    def out_of_fold(self) -> pd.DataFrame:
        columns = track_record.output_columns(self.model)
        return pd.DataFrame(self.model.predictor.out_of_fold, self.results.index, columns)


def judge(training: Training, model: metamodels.Metamodel, rival: Metamodel | None) -> Judgement:
    if rival is None:
        return Judgement(True, f"No other version answered for {training.target.name}.")
    new = Version(model, training, snapshots.runs_of(training))
    old = Version(store.opened(rival), rival.training, snapshots.runs_of(rival.training))
    if fault := _unsuitable(old, new):
        return Judgement(True, f"Version {rival.version} {fault}.")
    duel = Duel(new, paired_errors(new, old), f"version {rival.version}")
    judgement = duel.weigh()
    if fault := _outdated(old, new, duel.errors):
        succeeded = Judgement(True, f"Version {rival.version} {fault}.")
        judgement = duel.hold_back() if duel.spoilt() else succeeded
    # A new input may explain why the studies differ, but not by orders of magnitude.
    doubt = duel.other_scale() or (None if _unknown_inputs(old, new) else duel.contradiction())
    if judgement.fit and doubt:
        return Judgement(
            False,
            f"The new runs may contradict the earlier ones: {doubt}. Check their units and columns. "
            "If the process has changed, exclude the earlier runs.",
        )
    return judgement


def _unsuitable(old: Version, new: Version) -> str | None:
    """Why the released metamodel must go, whatever takes its place."""
    if old.runs.preparation != new.runs.preparation:
        return "was learnt with other cuts, groups or filters"
    if bool(old.model.classes) != bool(new.model.classes):
        return f"takes {new.model.target} for {'classes' if old.model.classes else 'a number'}"
    if new.training.job.readable_only and not is_readable(old.model.report["winner"]):
        return "is not readable, as the part now demands"
    recorded = {split_unit(label)[0] for label in new.runs.inputs}
    if gone := [each.name for each in old.model.inputs if each.name not in recorded]:
        return f"needs {_some(gone)}, which the runs no longer have"
    return None


def _outdated(old: Version, new: Version, errors: pd.DataFrame) -> str | None:
    """Why it should go even for one with larger errors."""
    if (new.runs.target.reindex(old.results.index) != old.results).any():
        return "rests on runs that have since been excluded or changed"
    if new.training.job.protocol != old.training.job.protocol:
        return f"was learnt by another protocol than the one now asked for ({new.training.job.protocol})"
    if unknown := _unknown_inputs(old, new):
        return f"does not know the effect of {_some(unknown)}"
    if unknown := [name for name in new.model.classes if name not in old.model.classes]:
        return f"does not know the class {_some(unknown)}"
    if errors["old"].isna().any():
        return "cannot predict all of the new runs"
    return None


def _unknown_inputs(old: Version, new: Version) -> list[str]:
    known = {each.name for each in old.model.inputs}
    return [each.name for each in new.model.inputs if each.name not in known]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def paired_errors(new: Version, old: Version) -> pd.DataFrame:
    """Each run's loss under both, neither having been fitted on that run's design.

    `shared` marks the runs that both rest on. A new run of a group that the old one knows is not `fair`,
    since the new one was tested without that whole group. `inside` marks those in the old one's domain.
    """
    results, held_out = new.results, old.out_of_fold
    shared = results.index.isin(held_out.index)
    designs = pd.util.hash_pandas_object(new.runs.inputs.loc[results.index], index=False)
    # A new run that repeats an earlier design gets that design's out-of-fold prediction.
    repeated = held_out.groupby(designs[shared]).mean().reindex(designs).set_axis(results.index)
    by_old = held_out.reindex(results.index).fillna(repeated)
    untried = by_old.isna().any(axis=1)
    predicted = track_record.predict(old.model, new.runs.designs.loc[results.index[untried]])
    by_old = by_old.fillna(predicted[by_old.columns])
    inside = predicted.reindex(index=results.index, columns=["inside"])["inside"].eq(True)
    familiar = old.model.study.in_known_group(dict(new.runs.designs.loc[results.index].items()), len(results))
    return pd.DataFrame(
        {
            "new": track_record.losses(new.model, new.out_of_fold, results),
            "old": track_record.losses(old.model, by_old, results),
            "shared": shared,
            "fair": shared | ~familiar,
            "inside": inside | ~untried,
        }
    )


class Duel:
    """Both miss new runs that contradict the earlier ones, so the earlier ones get a test of their own."""

    def __init__(self, new: Version, errors: pd.DataFrame, rival: str) -> None:
        self.new, self.errors, self.rival = new, errors, rival
        self.shared, self.fresh = errors[errors["shared"]], errors[~errors["shared"]]
        self.negligible = NEGLIGIBLE_SHARE * track_record.guessing_loss(new.model, new.results)

    def weigh(self) -> Judgement:
        errors, rival = self.errors[self.errors["fair"]], self.rival
        everywhere = f"over {len(errors)} runs, {self._figures(errors)}"
        if self._exceeds(self.shared["new"], self.shared["old"]):
            if not self._makes_up_for_it(errors):
                return self.hold_back()
            return Judgement(True, f"It is better than {rival}: {everywhere}. But {self._harm()}")
        if self._exceeds(errors["old"], errors["new"]):
            return Judgement(True, f"It is better than {rival}: {everywhere}.")
        if self._exceeds(errors["new"], errors["old"]):
            return Judgement(False, f"It is significantly worse than {rival}: {everywhere}.")
        return Judgement(True, f"It is not significantly worse than {rival}: {everywhere}.")

    def other_scale(self) -> str | None:
        """As when one study gives N for kN. Even in a new region, results do not jump that far."""
        results = self.new.results
        if self.fresh.empty or self.shared.empty or not pd.api.types.is_float_dtype(results):
            return None
        new, earlier = abs(results[self.fresh.index]), abs(results[self.shared.index])
        small, large = sorted((new, earlier), key=pd.Series.median)
        if large.median() > OTHER_SCALE * small.median() > 0 and large.quantile(0.1) > small.max():
            sizes = (error(each.median(), self.new.model.study.unit) for each in (new, earlier))
            return "their results are about {} in size, against {}".format(*sizes)
        return None

    def contradiction(self) -> str | None:
        """Why the new and the earlier runs cannot both be right. Their numbers cannot say which are."""
        shared, alike = self.shared, self.fresh[self.fresh["inside"]]
        if len(self.fresh) < FEWEST_TO_DOUBT or shared.empty:
            return None
        guess = track_record.guessing_loss(self.new.model, self.new.results[shared.index])
        gross = max(guess, GROSS_RATIO * shared["old"].mean())
        harmed = self._exceeds(shared["new"], shared["old"])
        if len(alike) >= FEWEST_TO_DOUBT and (
            alike["old"].median() > gross or (harmed and self._exceeds(alike["old"], alike["new"]))
        ):
            return (
                f"on the {len(alike)} of them in its studied domain, {self.rival} has a {self._measure} "
                f"of {self._mean(alike['old'])}, against {self._mean(shared['old'])} on its own"
            )
        if harmed and shared["new"].mean() > gross:
            return f"it predicts those worse than a guess would, and {self._figures(shared)}"
        return None

    def spoilt(self) -> bool:
        """Whether the new runs harm it on the earlier ones, and it predicts them no better than a guess."""
        if len(self.fresh) < FEWEST_TO_DOUBT or not self._exceeds(self.shared["new"], self.shared["old"]):
            return False
        guess = track_record.guessing_loss(self.new.model, self.new.results[self.fresh.index])
        return bool(NOTABLE_RATIO * self.fresh["new"].mean() > guess)

    def hold_back(self) -> Judgement:
        advice = " The new runs may contradict the earlier ones." if len(self.fresh) else ""
        return Judgement(False, f"It is significantly worse than {self.rival}: {self._harm()}{advice}")

    def _harm(self) -> str:
        return f"on the {len(self.shared)} runs that both rest on, {self._figures(self.shared)}."

    def _makes_up_for_it(self, errors: pd.DataFrame) -> bool:
        """A log loss would reward hedging between runs that contradict each other; the miss does not."""
        losses = errors[["old", "new"]]
        old, new = (1 - np.exp(-losses) if self.new.model.classes else losses).mean()
        return bool(old > NOTABLE_RATIO * new)

    def _figures(self, rows: pd.DataFrame) -> str:
        return f"its {self._measure} is {self._mean(rows['new'])} against {self._mean(rows['old'])}"

    @property
    def _measure(self) -> str:
        return "log loss" if self.new.model.classes else "mean absolute error"

    def _mean(self, losses: pd.Series) -> str:
        return error(losses.mean(), self.new.model.unit)

    def _exceeds(self, these: pd.Series, those: pd.Series) -> bool:
        """Whether `these` errors are notably larger, and by a one-sided paired t-test not by chance."""
        from scipy.special import stdtrit

        excess = (these - those).to_numpy()
        if len(excess) < 2 or these.mean() <= NOTABLE_RATIO * those.mean():
            return False
        margin = stdtrit(len(excess) - 1, 1 - SIGNIFICANCE) * excess.std(ddof=1) / np.sqrt(len(excess))
        return bool(excess.mean() > max(margin, self.negligible))
