"""Columns that say nothing new about a design: numbers and names of runs, dates and remarks."""

import re

import numpy as np
import pandas as pd

from products.reading.failures import STATUS, SUCCESS
from products.reading.table import Column
from products.reading.words import FAILURE, NAMES_A_RUN, NUMBER, RUN, words_of

_BOOKKEEPING = re.compile(
    rf"{RUN}s? ?{NUMBER}|{NUMBER} {RUN}|(?!n$){NUMBER}|(?:part|serial|std|lfd|update) ?{NUMBER}"
    r"|.* (?:id|uuid|job)|study|(?:error |solver )?message|r?idx?|uuid|unnamed.*"
    r"|run|job|design|design point|dp|trial|experiment|simulation|eval|row|file|path|iteration|blocks?"
    r"|replicate|replication|repeat|rep|versuch|lauf|interface|feasible|pareto|duplicates|pattern|point|std"
    r"|pt type|center pt|std rfolge|dlauf rfolg|ztrl punkt|punkttyp|blöcke"
    r"|date|datum|time ?stamp|date ?time|comments?|notes?|remarks?|description|bemerkung(?:en)?|kommentar"
    r"|(?:cpu|solver|wall|elapsed|run|computing|computation) ?(?:clock )?time(?: s)?|rechenzeit|seed"
    r"|time (?:req|required|taken|elapsed)(?: s)?|retain(?:ed)?"
)
CIRCUMSTANCE = re.compile(
    r"(?:operator|op[ée]rateur|inspector|technician|tester|engineer|analyst|author|user|owner|initials|\w+ by"
    r"|machine|rig|station|lab|laboratory|site|plant|shift|batch|lot|supplier|project|host|solver|version"
    r"|bediener|bearbeiter|prüfer|werker|maschine|anlage|labor|schicht|charge|lieferant|projekt)"
    rf"(?: ?{NUMBER})?"
)
_TWO_FACED = re.compile(r"design|state|path|interface|name|pattern|point|std|.* id")
_CODED = re.compile(r"[-+−0aA]{2,}|\d{2,}")  # the levels of all factors, a sign for each
_PROGRESS = re.compile(r"\bok\b|succe|complet|done|converg|finish|solved|^dp ?\d|[/\\]", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-./]\d{1,2}[-./]\d{2,4}(?:[ T,].*)?|\d{1,2}:\d\d(?::.*)?")


def why_bookkeeping(column: Column, values: pd.Series, leading: bool, named: bool, wide: bool = False) -> str:
    """Why a column is neither an input nor a target; nothing if it may be one.

    A column is `leading` where only bookkeeping stands to its left, and `wide` says that the table has
    enough other columns to do without it.
    """
    present = values.dropna()
    words = words_of(column.name)
    measured = column.unit not in ("", "-") and "time" not in words and "zeit" not in words
    listed = any(pattern.fullmatch(words) for pattern in (_BOOKKEEPING, STATUS, SUCCESS))
    if listed and not measured and not _is_factor_after_all(words, present):
        return "bookkeeping"
    if present.empty:
        return "empty"
    if column.kind == "category":
        if all(_DATE.fullmatch(text) for text in present[:20]):
            return "a date or time"
        levels = present.nunique()
        if (levels > 5 and levels > 0.9 * len(present)) or levels > max(50, len(present) / 10):
            return "names the runs"
    elif leading and not measured and _counts_up(present.to_numpy()):
        called_so = not named or words.isdecimal() or (NAMES_A_RUN.fullmatch(words) and words != "n")
        likely = called_so or (len(present) >= (10 if wide else 30) and present.min() <= 1)
        return "numbers the runs" if likely else ""
    return ""


def _is_factor_after_all(words: str, values: pd.Series) -> bool:
    """`Design` may be A or B, `State` annealed or hardened, and `Tube ID` an inner diameter."""
    levels = values.unique()
    if not _TWO_FACED.fullmatch(words) or re.fullmatch(f"{RUN} id", words):
        return False
    few = 1 < len(levels) <= min(12, len(values) / 2)
    if values.dtype == object:
        coded = words == "pattern" and all(map(_CODED.fullmatch, levels))
        return (
            few and not coded and not any(_PROGRESS.search(text) or FAILURE.search(text) for text in levels)
        )
    if words == "std":  # the standard order of a plan, or a standard deviation
        return bool((levels % 1).any())
    return (words == "point" and few) or (words.endswith(" id") and (few or bool((levels % 1).any())))


def _counts_up(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(len(steps) > 1 and not (values % 1).any() and steps.min() > 0 and (steps == 1).mean() > 0.7)


def is_circumstance(column: Column, values: pd.Series) -> bool:
    """Who made a run, where and from which lot: that may be a factor of a plan, but is never a result."""
    measured = column.kind == "number" and (column.unit not in ("", "-") or (values.dropna() % 1).any())
    return not measured and bool(CIRCUMSTANCE.fullmatch(words_of(column.name)))
