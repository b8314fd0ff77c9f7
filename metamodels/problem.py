"""One target's learning job, cut into idempotent pieces that any number of workers can share."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from metamodels.blending import blend_trial
from metamodels.calibration import calibrate
from metamodels.classes.blending import blend_classes
from metamodels.classes.bounding import bound
from metamodels.classes.bounds import Bounds
from metamodels.dissent import REASON, dissenters
from metamodels.domain import Domain
from metamodels.errors import CannotFit, DataError
from metamodels.filters import Filters
from metamodels.forms.power_law import PowerLawForm
from metamodels.intervals import Intervals
from metamodels.learners.registry import BLEND, ENTRIES, choose_learners, is_readable
from metamodels.metamodel import Metamodel, Predictor, blocks
from metamodels.outcome import Outcome, Trial
from metamodels.preparation import prepare_study
from metamodels.racing import survivors
from metamodels.record import Record
from metamodels.report import rmse_of, write_report
from metamodels.selection import Contest
from metamodels.splits import Splits
from metamodels.study import Study
from metamodels.suspects import suspect_notes

PIECE_SECONDS = (0.3, 5.0)
PIECES_WANTED = 30
SURVIVING_SHARE = 0.6

Done = Mapping[str, Outcome]


@dataclass(frozen=True)
class Problem:
    """A piece is called LEARNER/FIRST-LAST, for the numbers of its splits.

    With `racing`, the learners first run any auditions and then a few folds, and only the survivors of each
    stage go on. The blend comes last, as it is made from the others' trials.
    """

    study: Study
    splits: Splits
    learners: list[str]
    blend: bool
    racing: bool
    protocol: str
    seed: int
    filters: Filters
    filtered: dict[str, Any]

    @classmethod
    def prepare(
        cls,
        inputs: Any,
        target: Any,
        protocol: str = "auto",
        learners: Iterable[str] | None = None,
        groups: Any = None,
        seed: int = 0,
        readable_only: bool = False,
        *,
        cut: float | str | None = None,
        hold_out: object = None,
        outliers: float | None = None,
        correlation: float | None = None,
        impute: bool = False,
    ) -> Problem:
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise DataError("The seed must be a whole number, 0 or more.")
        filters = Filters(outliers, correlation, impute)
        study, filtered = filters.announced(prepare_study(inputs, target, groups, cut))
        names = choose_learners(protocol, learners, readable_only, bool(study.classes))
        splits = Splits.of(study, protocol == "paper", seed, hold_out)
        racing = protocol == "auto" and learners is None
        return cls(
            study,
            splits,
            [name for name in names if name != BLEND],
            BLEND in names,
            racing,
            protocol,
            int(seed),
            filters,
            filtered,
        )

    @cached_property
    def _seconds(self) -> dict[str, float]:
        """Each learner's expected time for one split."""
        sample = self.study.sample
        size = len(sample), sum(max(count, 1) for count in sample.categories), self.splits.effort
        scale = max(len(sample.classes) / 2, 1) ** 0.5
        return {name: scale * ENTRIES[name].create().seconds(*size) for name in self.learners} | {BLEND: 1e-3}

    @cached_property
    def _stages(self) -> list[range]:
        end, first = self.splits.final + 1, self.splits.first_folds
        auditions = [range(split, split + 1) for split in self.splits.audition_numbers]
        return [*auditions, first, range(first.stop, end)] if self.racing else [range(end)]

    def _size(self, splits: range) -> float:
        """In splits of full size."""
        auditioning = splits.start in self.splits.audition_numbers
        return float(self.splits.training(splits.start).mean()) if auditioning else len(splits)

    @property
    def estimated_seconds(self) -> float:
        first, *later = map(self._size, self._stages)
        return sum(self._seconds.values()) * (first + SURVIVING_SHARE * sum(later))

    def next_pieces(self, done: Done) -> list[str]:
        names = self.learners
        for stage in self._stages:
            pieces = self._cut(names, stage)
            if waiting := [piece for piece in pieces if piece not in done]:
                return waiting
            if stage is not self._stages[-1]:
                with _one_thread():
                    names = survivors(self._gather({piece: done[piece] for piece in pieces})[0], stage)
        blend = f"{BLEND}/0-{self.splits.final}"
        return [blend] if self.blend and blend not in done else []

    def _cut(self, names: list[str], splits: range) -> list[str]:
        length = float(np.clip(self.estimated_seconds / PIECES_WANTED, *PIECE_SECONDS))
        pieces = []
        for name in names:
            count = min(math.ceil(self._seconds[name] * len(splits) / length), len(splits))
            pieces += [f"{name}/{part[0]}-{part[-1]}" for part in np.array_split(splits, max(count, 1))]
        return sorted(pieces, key=self._cost, reverse=True)

    def _cost(self, piece: str) -> float:
        name, splits = _parse(piece)
        return self._seconds[name] * self._size(splits)

    def progress(self, done_keys: Collection[str]) -> float:
        if any(_parse(piece)[0] == BLEND for piece in done_keys):
            return 1.0
        share = sum(map(self._cost, done_keys)) / self.estimated_seconds
        # More learners than expected may survive the race, so the last stretch slows down.
        return min(share, 1.0) if share < 0.8 or not self.racing else 1 - 0.2 * math.exp((0.8 - share) / 0.2)

    def run(self, piece: str, done: Done) -> Outcome:
        name, splits = _parse(piece)
        try:
            with _one_thread(), np.errstate(all="ignore"):
                if name != BLEND:
                    return Outcome({split: self._trial(name, split) for split in splits})
                members = [r for r in self._gather(done)[0] if r.finished and r.name != BLEND]
                blend = blend_classes if self.study.classes else blend_trial
                return Outcome({split: blend(members, split) for split in splits})
        except (ValueError, ArithmeticError) as error:
            return Outcome.failure(str(error) if isinstance(error, CannotFit) else f"Its fit failed: {error}")

    def _trial(self, name: str, split: int) -> Trial:
        test = self.splits.test(split)
        training = self.study.sample.take(self.splits.training(split))
        training = replace(training, seed=(self.seed * 1009 + split + 1) % 2**31)
        fit = self.filters.optimise(ENTRIES[name].create(), training, self.splits.effort)
        final = split == self.splits.final
        # The final form is tried on one run, to show that it works and whether it has deviations.
        x = self.study.x[:1] if final else self.study.x[test]
        values, deviations = zip(*map(fit.form.values_and_deviations, blocks(x)), strict=True)
        predicted = np.maximum(np.concatenate(values), self.study.floor)
        if not (abs(predicted) < 1e120).all():
            raise CannotFit("Its predictions are not finite.")
        spread = None if deviations[0] is None else np.concatenate(deviations)
        trial = Trial(predicted, spread, fit.held_out if self.blend else None)
        kept = final or isinstance(fit.form, PowerLawForm)
        return replace(trial, form=fit.form, setting=fit.setting) if kept else trial

    def _gather(self, done: Done) -> tuple[list[Record], dict[str, str]]:
        """A record for each learner that has trials, and the reason for each that failed."""
        trials: dict[str, dict[int, Trial]] = {name: {} for name in [*self.learners, BLEND]}
        reasons: dict[str, str] = {}
        for piece in sorted(done):
            name, outcome = _parse(piece)[0], done[piece]
            trials[name].update(outcome.trials)
            if outcome.reason is not None:
                reasons.setdefault(name, outcome.reason)
        fitted = [name for name in trials if trials[name] and name not in reasons]
        return [Record(name, trials[name], self.study, self.splits) for name in fitted], reasons

    def conclude(self, done: Done) -> Metamodel:
        with _one_thread():
            return self._conclude(*self._gather(done))

    def _conclude(self, records: list[Record], reasons: dict[str, str]) -> Metamodel:
        domain, finished = Domain.of(self.study), [record for record in records if record.finished]
        reasons |= dict.fromkeys(dissenters(finished, domain), REASON)
        contest = Contest([record for record in finished if record.name not in reasons])
        if not contest.records:
            listed = " ".join(f"{name}: {reason}" for name, reason in reasons.items())
            raise DataError(f"No learner could be fitted. {listed}")
        stopped = [record for record in records if not record.finished]
        readable = [record for record in contest.records if is_readable(record.name)]
        winner = contest.winner(contest.records)
        plain = winner if is_readable(winner.name) or not readable else contest.winner(readable)
        shared = {
            "protocol": self.protocol,
            **self.filtered,
            "skipped": [{"name": name, "reason": reason} for name, reason in reasons.items()],
            "readable": _readable_cost(plain, winner) if readable else None,
            "provenance": {"seed": self.seed, "runs_sha256": self.study.digest(), "libraries": _versions()},
        }

        process = next((record.form for record in contest.records if record.name == "Gaussian process"), None)

        def intervals_of(record: Record) -> Intervals | Bounds:
            return bound(record) if self.study.classes else calibrate(record, domain, process)

        def predictor(record: Record, rivals: list[Record]) -> Predictor:
            intervals = intervals_of(record)
            known = intervals_of(record.for_known_groups) if record.for_known_groups else None
            report = write_report(record, rivals, contest, stopped, intervals) | shared
            report["notes"] += suspect_notes(record)
            return Predictor(record.form, intervals, report, record.predicted[0], known)

        second = None if plain is winner else predictor(plain, readable)
        return Metamodel(self.study, domain, predictor(winner, contest.records), second)


def _parse(piece: str) -> tuple[str, range]:
    name, _, numbers = piece.partition("/")
    first, last = map(int, numbers.split("-"))
    return name, range(first, last + 1)


def _readable_cost(plain: Record, winner: Record) -> dict[str, Any]:
    return {
        "name": plain.name,
        "rmse": rmse_of(plain),
        "cost": plain.error / winner.error - 1 if winner.error else 0.0,
    }


@cache
def _versions() -> dict[str, str]:
    return {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "numba")}


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _one_thread() -> Any:
    """The last digits of a matrix product depend on the number of threads."""
    return _thread_pools().limit(limits=1)
