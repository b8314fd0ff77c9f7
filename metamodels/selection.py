"""Pick the winner, and state its error with an allowance for having picked it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metamodels.comparison import ALPHA, compare, normality
from metamodels.domain import Domain
from metamodels.forms.polynomial import PolynomialForm
from metamodels.forms.power_law import PowerLawForm
from metamodels.learners.registry import BLEND, is_readable, readability
from metamodels.record import Record, rms

READABILITY_MARGIN = 1.02
SURE_LEAD = 1.0  # standard errors
BETWEEN_LEVELS_MARGIN = 1.3
EXACT = 1e-7  # errors below this share of the target's deviation are rounding, and count as equal
LEAST_COP = 0.1
SLIGHT_LOSS = 1.2
CLEAR_GAIN = 1.2
BOOTSTRAPS = 300
MOST_BLOCKS = 500
PROBES = 4000


@dataclass(frozen=True)
class Contest:
    """The learners that ran every split."""

    records: list[Record]

    @cached_property
    def comparison(self) -> dict[str, Any] | None:
        if len(self.records) < 2:
            return None
        errors = {record.name: record.fold_errors for record in self.records}
        return {
            **compare(errors, self.records[0].splits.folds),
            "normality": [{"name": name, "p": normality(values)} for name, values in errors.items()],
            "uncorrected": compare(errors, corrected=False),
        }

    def significantly_worse(self, record: Record, than: Record) -> bool:
        if record.error <= EXACT * record.study.y.std():
            return False
        for pair in self.comparison["pairs"] if self.comparison else []:
            if {pair["a"], pair["b"]} == {record.name, than.name}:
                return bool(pair["p"] < ALPHA and (pair["difference"] > 0) == (pair["a"] == record.name))
        return False

    def winner(self, among: list[Record]) -> Record:
        winner = self._on_the_folds(among)
        return self._for_known_groups_too(winner, among) or winner

    def _for_known_groups_too(self, winner: Record, among: list[Record]) -> Record | None:
        """One that gains clearly more on known groups than it loses on new ones, if that loss is slight."""
        if winner.for_known_groups is None or winner.study.classes:
            return None
        known = {record: record.for_known_groups or record for record in among}
        sound = sound_between_levels(list(known.values()))
        hopeless = 1 - winner.error**2 / winner.study.y.var() < LEAST_COP
        both = {
            record: record.error * known[record].error
            for record in among
            if known[record] in sound
            and (
                hopeless
                or (
                    record.error < SLIGHT_LOSS * winner.error and not self.significantly_worse(record, winner)
                )
            )
        }
        best = min(both, key=both.__getitem__, default=None)
        return best if best and CLEAR_GAIN * both[best] < winner.error * known[winner].error else None

    def _on_the_folds(self, among: list[Record]) -> Record:
        """The lowest error wins, unless a more readable learner is as good as makes no difference."""
        sound = sound_between_levels(among)
        best = min(sound, key=lambda record: record.error)
        allowed = max(READABILITY_MARGIN * best.error, EXACT * best.study.y.std())
        close = [r for r in sound if r.error <= allowed and not self.significantly_worse(r, best)]
        winner = min(close, key=lambda record: (readability(record.name), record.error))
        blend = next((record for record in sound if record.name == BLEND), None)
        if blend and not is_readable(winner.name) and not _surely_ahead(winner, blend):
            return blend
        return _shorter_power_law(winner, sound + [r for r in among if _mostly_exact(r)]) or winner


def _mostly_exact(record: Record) -> bool:
    """A true formula may still miss in the few folds that hold back the runs which settle an exponent."""
    return bool(np.median(record.fold_errors) <= EXACT * record.study.y.std())


def _surely_ahead(record: Record, blend: Record) -> bool:
    """The best of many is often ahead by luck, and then the blend does better on new designs."""
    gains = _block_losses(blend) - _block_losses(record)
    return bool(gains.sum() > SURE_LEAD * gains.std() * np.sqrt(len(gains)))


def _block_losses(record: Record) -> np.ndarray:
    """Summed over whole groups, so that the blocks are independent."""
    losses = record.losses(record.predicted, record.study.y).mean(axis=0)
    return np.bincount(record.study.groups % MOST_BLOCKS, losses)


def _shorter_power_law(winner: Record, among: list[Record]) -> Record | None:
    """At two levels, x² and 1/x pass for straight lines, so a polynomial can fit every run and be wrong.

    A power law that fits about as well with fewer numbers is the likelier one to hold between the levels.
    """
    if not isinstance(winner.form, PolynomialForm) or not winner.feared_error:
        return None
    terms = 1 + len(winner.form.coefficients)
    for record in among:
        if isinstance(record.form, PowerLawForm):
            numbers = len(record.form.coefficients) + (record.form.exponents % 0.5 != 0).sum()
            fits = np.median(record.fold_errors) <= np.hypot(winner.error, winner.feared_error / 10)
            tolerable = record.error_anywhere < 2 * winner.feared_error
            return record if fits and tolerable and numbers < terms - 1 else None
    return None


def sound_between_levels(among: list[Record]) -> list[Record]:
    """A left-out level tests just one bend per factor: enough to rule a learner out, too little to rank."""
    least = min(record.error_anywhere for record in among)
    limit = max(BETWEEN_LEVELS_MARGIN * least, EXACT * among[0].study.y.std())
    return [record for record in among if record.error_anywhere <= limit]


def stated_error(winner: Record, among: list[Record]) -> float:
    """Bootstrap bias correction (Tsamardinos et al. 2018): choose on resampled groups, judge on the rest."""
    losses = np.array([_block_losses(record) for record in among])
    count = losses.shape[1]
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), BOOTSTRAPS)
    unseen = (draws == 0) @ losses.T
    chosen = unseen[np.arange(BOOTSTRAPS), (draws @ losses.T).argmin(axis=1)].mean()
    best = unseen[:, losses.sum(axis=1).argmin()].mean()
    optimism = winner.as_error(chosen / best) if best > 0 else 1.0
    return max(winner.error, float(optimism) * min(record.error for record in among), _wavering(winner))


def _wavering(record: Record) -> float:
    """How far a typical fold's fit lies from the final one, over the whole domain.

    A power law that nearly fits makes most of its error in a few corners, which the runs may all miss.
    """
    forms = [form for split in record.folds if (form := record.trials[split].form)]
    if not forms:
        return 0.0
    study = record.study
    rows = np.random.default_rng(0).integers(len(study.x), size=(PROBES, study.x.shape[1]))
    probes = np.take_along_axis(study.x, rows, axis=0)
    probes = probes[Domain.of(study).locate(probes)[0]]
    if len(probes) < PROBES / 10:
        return 0.0
    final, *others = (np.maximum(form.values(probes), study.floor) for form in [record.form, *forms])
    return float(np.median([rms(values - final) for values in others]))
