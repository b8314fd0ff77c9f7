"""How much a column looks like an input or a result, by its name and by its values."""

import re
from statistics import NormalDist

import numpy as np
import pandas as pd

from products.reading.table import Column
from products.reading.words import (
    words_of,
)

FIRM = 2.5  # the weight of a column that is plainly a factor of the plan
_RESULT_WORDS = re.compile(
    r"^y ?\d*$|\b(?:out(?:put)? ?\d*|r[azqt]|obj\w*|response\w*|result\w*|target|class|label|max|peak|mean)\b"
    r"|stress|strain\b|strength|elongation|deform|displacement|deflection|thinning|thickening|spring ?back"
    r"|wrinkl|crack|damage|fail|fault|defect|roughness|hardness|toughness|energy|efficiency|\blife|burr"
    r"|warpage|shrinkage|porosity|safety|cost|spannung|dehnung|festigkeit|verformung|ausdünnung|rauheit"
    r"|\b(?:n?ok|(?:n ?)?i ?o|passed|ausschuss)\b"
)
_INPUT_WORDS = re.compile(
    r"^x ?\d*$|\b(?:in(?:put)? ?\d*|age)\b|thickness|width|length|height|depth|radius|diameter|angle|speed"
    r"|velocity|feed|friction|clearance|material|pressure|temperature|current|voltage|type"
    r"|dicke|breite|länge|höhe|winkel|durchmesser|vorschub|drehzahl|werkstoff|reib"
)


def by_name(column: Column) -> int:
    words = words_of(column.name)
    return bool(_RESULT_WORDS.search(words)) - bool(_INPUT_WORDS.search(words))


def weigh(frame: pd.DataFrame, columns: list[Column]) -> np.ndarray:
    """For each column, how much it looks like a result (above 0) or like an input (below).

    In a designed study the factors take a few levels or fill their range evenly, and are independent
    of each other, while results follow from them. In collected data only the names tell.
    """
    evidence = np.zeros(len(columns))
    basis = np.full((len(frame), 1), len(frame) ** -0.5)  # spans the inputs so far
    factors, designed = 0, True
    for i, column in enumerate(columns):
        values, named = frame[column.name], by_name(column)
        if values.nunique() < 2:
            evidence[i] = min(named, 0) / 2
            continue
        scores = _scores(values, column.kind)
        rest = scores - basis @ (basis.T @ scores)
        freedom = max(len(frame) - basis.shape[1], 1)
        explained = 1 - (rest**2).sum() / (scores**2).sum() * (len(frame) - 1) / freedom
        # Chance alone explains a little: about three standard deviations of it are allowed.
        independent = explained < 0.02 + min(4.5 * np.sqrt(basis.shape[1]) / len(frame), 0.5)
        levelled = is_levelled(values)
        late = designed and (evidence > 1).any()  # the results have begun
        if late and not (independent and ((levelled and values.nunique() <= 10) or named < 0)):
            evidence[i] = 1.2 + named
        elif designed and independent and (levelled or (column.kind == "number" and _is_uniform(values))):
            evidence[i] = -FIRM if (named <= 0 and column.kind == "number") or named < 0 else -1
            factors += 1
        elif designed and independent and column.kind == "number" and _is_normal(values):
            evidence[i] = named * 1.5 - 0.6  # as in a study of robustness
            factors += 1
        elif levelled or column.kind == "category":
            evidence[i] = named - 1.2
        elif designed and factors >= 2 and explained > 0.15:
            evidence[i] = 1.2 + named * 1.5
        else:
            # Results stand together: two in a row, or a flag after one, and the rest are likely results too.
            among = (evidence[1:] * evidence[:-1] > 0)[evidence[1:] > 0].any()
            among = among or (values.nunique() == 2 and (evidence > 0).any())
            evidence[i] = named * 1.5 - (0 if among else 0.6)
            designed = designed and factors >= 2 and named > 0
        if evidence[i] <= 0 and basis.shape[1] < min(len(frame) / 2, 200):
            if column.kind == "number" and len(frame) > 12 * basis.shape[1]:  # results may bend
                rest = np.hstack([rest, scores**2 - basis @ (basis.T @ scores**2)])
            directions, sizes, _ = np.linalg.svd(rest, full_matrices=False)
            basis = np.hstack([basis, directions[:, sizes > 1e-6]])
    return evidence


def is_levelled(values: pd.Series) -> bool:
    """Whether a column takes a few levels, each of them often."""
    counts = values.value_counts().to_numpy()
    few = 0 < len(counts) <= min(counts.sum() / 2, 30)
    return bool(few and (counts == 1).mean() < 0.45 and counts.max() <= 16 * counts.min())


def _scores(values: pd.Series, kind: str) -> np.ndarray:
    """Centred columns that stand for `values`: ranks, or one for each common category."""
    if kind == "number":
        scores = values.rank(pct=True).fillna(0.5).to_numpy()[:, None]
    else:
        scores = np.column_stack([values == level for level in values.value_counts().index[:20]]).astype(
            float
        )
    return scores - scores.mean(axis=0)


def _is_uniform(values: pd.Series) -> bool:
    """Whether values fill their range evenly, as those of a Latin hypercube do."""
    ordered = np.sort(values.dropna().to_numpy()) / 2
    return _is_even((ordered - ordered[0]) / (ordered[-1] - ordered[0]))


def _is_normal(values: pd.Series) -> bool:
    ordered = np.sort(values.dropna().to_numpy()) / values.abs().max()
    bell = NormalDist(ordered.mean(), ordered.std() or 1)
    return _is_even(np.array([bell.cdf(value) for value in ordered]))


def _is_even(share: np.ndarray) -> bool:
    """Kolmogorov's test, with room for rounding, that sorted shares are spread evenly from 0 to 1."""
    return bool(np.abs(share - np.linspace(0, 1, len(share))).max() < 1.6 / np.sqrt(len(share)) + 0.02)
