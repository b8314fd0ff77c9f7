"""The report of a metamodel, as plain JSON."""

from typing import Any

import numpy as np

from metamodels.classes.bounds import Bounds
from metamodels.classes.report import class_details, class_metrics, class_quality
from metamodels.classes.scores import root_brier, smoothed_shares
from metamodels.comparison import ALPHA, p_better
from metamodels.inputs import quantity
from metamodels.intervals import Intervals
from metamodels.learners.registry import BLEND, is_readable, readability
from metamodels.record import Record
from metamodels.selection import CLEAR_GAIN, LEAST_COP, Contest, sound_between_levels, stated_error
from metamodels.study import Grouping, Study

LEAST_EXPLAINED = 0.01  # of a log loss; shifting a risk is of use even where single runs stay uncertain
EVIDENT_COP = 0.5
MOST_GROUPS = 100
MOST_TIES = 4


def write_report(
    winner: Record,
    rivals: list[Record],
    contest: Contest,
    stopped: list[Record],
    intervals: Intervals | Bounds,
) -> dict[str, Any]:
    """`winner` was chosen among `rivals`, which are some or all of the contest."""
    study, splits = winner.study, winner.splits
    metrics = _metrics(winner, stated_error(winner, rivals))
    skill = _has_skill(winner, metrics)
    groups = _groups(winner, metrics | {"skill": skill})
    others = sorted((r for r in rivals if r is not winner), key=lambda record: record.error)
    tied = [record.name for record in others if not contest.significantly_worse(record, winner)]
    if skill:
        summary = _summary(winner, metrics, tied, len(rivals), len(rivals) < len(contest.records))
    else:
        summary = _nothing_learnt(study, metrics, groups)
    entries = [_entry(record, winner, contest) for record in contest.records + stopped]
    relevance = winner.form.relevance()
    for record in sorted(contest.records, key=lambda record: record.error):
        relevance = record.form.relevance() if relevance is None else relevance
    shares = [] if relevance is None or not skill else relevance.tolist()
    effects = [record.form.effects(study.inputs) for record in [winner, *contest.records] if skill]
    return {
        "winner": winner.name,
        "rmse": metrics["rmse"],
        "cop": metrics["cop"],
        "summary": summary + _on_groups(study, groups),
        "skill": skill,
        "runs": len(study.y),
        "folds": splits.folds,
        "repeats": splits.repeats,
        "metrics": metrics,
        "setting": winner.trials[splits.final].setting,
        "tied_with": tied,
        "interval": {
            "level": intervals.level,
            "coverage": None if isinstance(intervals, Bounds) else intervals.coverage,
        },
        "learners": sorted(entries, key=lambda entry: entry["error"]),
        "comparison": contest.comparison,
        "relevance": {each.name: share for each, share in zip(study.inputs, shares, strict=False)},
        "effects": next(filter(None, effects), []),
        "groups": groups,
        **(class_details(winner) | {"log_loss": metrics["log_loss"]} if study.classes else {}),
        "warnings": list(study.warnings),
        "notes": study.notes + _notes(winner, rivals, intervals),
    }


def _cop(rmse: float, y: np.ndarray) -> float:
    return float(1 - rmse**2 / y.var())


def _metrics(record: Record, rmse: float) -> dict[str, Any]:
    y = record.study.y
    if record.study.classes:
        return class_metrics(record, rmse)
    errors = record.predicted - y
    mae = float(abs(errors).mean())
    return {
        "rmse": rmse,
        "cop": _cop(rmse, y),
        "mean_error": float(errors.mean()),
        "mae": mae,
        "relative_mae": mae / abs(float(y.mean())) if abs(y.mean()) > 1e-9 * y.std() else None,
        "mape": float(abs(errors / y).mean()) if abs(y).min() > 1e-12 * y.std() else None,
    }


def rmse_of(record: Record) -> float:
    """For classes, that of their probabilities."""
    return root_brier(record.predicted, record.study.y) if record.study.classes else record.error


def _has_skill(record: Record, metrics: dict[str, Any]) -> bool:
    """Does it beat a guess that ignores the inputs, by enough to matter and by more than chance?"""
    y, splits, classes = record.study.y, record.splits, len(record.study.classes)

    def guessing(test: np.ndarray) -> float:
        guess = np.tile(smoothed_shares(y[~test], classes), (test.sum(), 1)) if classes else y[~test].mean()
        return record.as_error(record.losses(guess, y[test]).mean())

    guesses = np.array([guessing(splits.test(split)) for split in record.folds])
    explained, least = (metrics["explained"], LEAST_EXPLAINED) if classes else (metrics["cop"], LEAST_COP)
    return bool(
        explained >= EVIDENT_COP
        or (explained >= least and p_better(record.fold_errors, guesses, splits.folds) < ALPHA)
    )


def _groups(winner: Record, metrics: dict[str, Any]) -> dict[str, Any] | None:
    """The errors for a new group, for a known one, and for the group that was held out by name."""
    study, splits, known = winner.study, winner.splits, winner.for_known_groups
    if study.grouping is None:
        return None
    source = study.grouping.source
    section = {"name": source.name, "count": len(source.categories), "new": metrics}
    section |= {"known": None, "held_out": None, "each": _worst_groups(winner, study.grouping)}
    if known:
        for_known = _metrics(known, known.error)
        section["known"] = for_known | {"skill": _has_skill(known, for_known)}
    if splits.held_out is not None:
        scores: dict[str, float | None]
        y, predicted = study.y[splits.held_out], winner.trials[splits.final - 1].predicted
        error = winner.error_on([splits.final - 1])
        if study.classes:
            scores = {"log_loss": error, "accuracy": float((predicted.argmax(axis=1) == y).mean())}
        else:
            cop = _cop(error, y) if np.ptp(y) else None
            scores = {"rmse": error, "cop": cop, "mean_error": float((predicted - y).mean())}
        section["held_out"] = {"name": splits.held_out_name, "runs": len(y), **scores}
    return section


def _worst_groups(record: Record, grouping: Grouping) -> list[dict[str, Any]]:
    named = ~np.isnan(grouping.codes)
    codes, losses = grouping.codes[named].astype(int), record.losses(record.predicted, record.study.y)
    runs = np.bincount(codes)
    means = np.bincount(codes, losses.mean(axis=0)[named]) / runs
    return [
        {
            "name": grouping.source.categories[code],
            "runs": int(runs[code]),
            "error": record.as_error(means[code]),
        }
        for code in np.argsort(-means, kind="stable")[:MOST_GROUPS]
    ]


def _on_groups(study: Study, groups: dict[str, Any] | None) -> str:
    def error(scores: dict[str, Any]) -> str:
        return (
            quantity(scores["log_loss"], "", 3) if study.classes else quantity(scores["rmse"], study.unit, 3)
        )

    text, measure = "", "log loss" if study.classes else "error"
    if groups and groups["known"]:
        text += (
            f" That is for a new {groups['name']}; for a known one the {measure} is {error(groups['known'])}."
        )
    if groups and (held := groups["held_out"]):
        text += f" On {held['name']}, held out, the {measure} is {error(held)}."
    return text


def _entry(record: Record, winner: Record, contest: Contest) -> dict[str, Any]:
    """A stopped learner's few folds may have been easy or hard, so the best on them sets the scale."""
    study, note = record.study, None
    if record.finished:
        error = record.error
    else:
        splits = record.folds or [max(record.trials)]
        leader = min((r for r in contest.records if splits[0] in r.trials), key=lambda r: r.error_on(splits))
        error = record.error_on(splits)
        if study.classes:
            error = max(error + leader.error - leader.error_on(splits), 0)
        elif leader.error_on(splits):
            error *= leader.error / leader.error_on(splits)
        stage = f"after {len(record.folds)} of {len(winner.folds)} folds"
        if not record.folds:
            stage = f"on a sample of {record.splits.training(splits[0]).sum()} runs"
        note = f"stopped early, clearly behind {stage}; its error is estimated from those"
    scores: dict[str, Any] = {"rmse": error, "cop": _cop(error, study.y)}
    if study.classes:
        scores = class_metrics(record, error) if record.finished else {"rmse": None, "cop": None}
        scores["log_loss"] = error
    return {
        "name": record.name,
        "error": error,
        **scores,
        "readable": is_readable(record.name),
        "fold_errors": record.fold_errors.tolist(),
        "note": note,
    }


def _subject(study: Study) -> str:
    if study.cut is None:
        return study.target
    return f"whether {study.target} is above {quantity(study.cut, study.unit, 7)}"


def _nothing_learnt(study: Study, metrics: dict, groups: dict[str, Any] | None) -> str:
    guess = "the classes' shares do" if study.classes else "its mean does"
    score = f"AUC {metrics['auc']:.2f}" if study.classes else f"CoP {round(metrics['cop'], 2) + 0:.2f}"
    beyond = " that holds for a new group" if groups and groups["known"] and groups["known"]["skill"] else ""
    return (
        f"Nothing was learnt{beyond}: no learner predicts "
        f"{_subject(study)} from these inputs clearly better than {guess} ({score.replace('-', '−')})."
    )


def _summary(winner: Record, metrics: dict, tied: list[str], rivals: int, readable: bool) -> str:
    study = winner.study
    digits = 2 if metrics["cop"] < 0.99 else 3 if metrics["cop"] < 0.999 else 4
    error = f"a typical error (RMSE) of {quantity(metrics['rmse'], study.unit, 3)}"
    scores = class_quality(metrics) if study.classes else f"{error} and a CoP of {metrics['cop']:.{digits}f}"
    quality = f"The {winner.name} metamodel predicts {_subject(study)} with {scores}"
    if rivals == 1:
        return f"{quality}."
    if not tied:
        return f"{quality}, and is significantly best{' among the readable ones' if readable else ''}."
    if len(tied) > MOST_TIES:
        tied = [*tied[: MOST_TIES - 1], f"{len(tied) - MOST_TIES + 1} others"]
    *others, last = tied
    return f"{quality}, statistically tied with {', '.join(others)}{' and ' if others else ''}{last}."


def _notes(winner: Record, rivals: list[Record], intervals: Intervals | Bounds) -> list[str]:
    study, notes = winner.study, []
    lowest = min(rivals, key=lambda record: record.error)
    if lowest is not winner:
        why = "should do better between the levels"
        known = [record.for_known_groups for record in (winner, lowest)]
        if known[0] and known[1] and CLEAR_GAIN * known[0].error < known[1].error:
            why = "is clearly better for known groups"
        elif lowest in sound_between_levels(rivals):
            if readability(winner.name) < readability(lowest.name):
                why = "is easier to read and about as good"
            elif winner.name == BLEND:
                why = "is the safer choice, as that lead may be luck"
        notes.append(f"The lowest error on the runs is that of {lowest.name}, but {winner.name} {why}.")
    if two_levels := [
        study.inputs[c].name for c in winner.splits.factors if len(study.inputs[c].levels) == 2
    ]:
        notes.append(
            f"Only two levels were studied of {', '.join(two_levels)}. They cannot show a bend, "
            "so intervals are wider between them."
        )
    between = 0.0 if study.classes else float(np.hypot(winner.error_anywhere, winner.feared_error))
    if between > max(1.25 * winner.error, 1e-4 * study.y.std()):
        allowed = quantity(between, study.unit, 2)
        notes.append(f"The stated error holds at the studied levels. Between them, allow about {allowed}.")
    if intervals.level < 0.9:
        notes.append(f"So few runs support only {intervals.level:.0%} intervals, not 90%.")
    return notes
