"""How well a metamodel did on runs that it had not seen, and how its rivals did."""

from typing import Any

import numpy as np
from django.utils.text import capfirst

import metamodels
from products.plots import ACCENT, FAIL, INK, MUTED, Figure, axis, figure, text

MOST_POINTS = 3000
MOST_GROUPS = 12
PALE = "#b4bdc9"
GUIDE = {"color": MUTED, "width": 1, "dash": "dot"}


def predicted_against_actual(model: metamodels.Metamodel) -> Figure:
    actual, predicted = _shown_runs(model)
    ends = [min(actual + predicted), max(actual + predicted)]
    return figure(
        [
            {"x": ends, "y": ends, "mode": "lines", "line": GUIDE, "hoverinfo": "skip"},
            _points(actual, predicted, "actual %{x:.4~g}<br>predicted %{y:.4~g}"),
        ],
        xaxis=axis(f"Actual {model.target}", model.unit, zeroline=False),
        yaxis=axis("Predicted", model.unit, zeroline=False),
    )


def residuals(model: metamodels.Metamodel) -> Figure:
    actual, predicted = _shown_runs(model)
    errors = np.subtract(actual, predicted).tolist()
    return figure(
        [_points(predicted, errors, "predicted %{x:.4~g}<br>residual %{y:.3~g}")],
        xaxis=axis(f"Predicted {model.target}", model.unit, zeroline=False),
        yaxis=axis("Actual − predicted", model.unit),
    )


def measure(model: metamodels.Metamodel) -> str:
    return "log loss" if model.classes else "RMSE"


def group_errors(model: metamodels.Metamodel) -> Figure | None:
    if not (groups := model.report["groups"]):
        return None
    shown, known = groups["each"][:MOST_GROUPS], groups["known"]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [each["error"] for each in shown],
        "y": [text(each["name"]) for each in shown],
        "customdata": [each["runs"] for each in shown],
        "marker": {"color": "#a9c3ea"},
        "hovertemplate": "%{x:.3~g} over %{customdata} runs<extra></extra>",
    }
    return figure(
        [bars],
        xaxis=axis(capfirst(measure(model)), model.unit),
        yaxis={"autorange": "reversed", "type": "category", "dtick": 1, "ticklabelstandoff": 6},
        shapes=[_upright(known["log_loss" if model.classes else "rmse"])] if known else [],
        height=max(220, 70 + 18 * len(shown)),
    )


def fold_errors(model: metamodels.Metamodel) -> Figure:
    learners = [learner for learner in model.report["learners"] if learner["fold_errors"]]
    colours = {learner["name"]: PALE for learner in learners if learner["note"]}
    colours[model.report["winner"]] = ACCENT
    boxes = [
        {
            "type": "box",
            "x": learner["fold_errors"],
            "name": text(learner["name"]),
            "line": {"color": colours.get(learner["name"], MUTED), "width": 1.3},
            "marker": {"size": 3},
            "xhoverformat": ".3~g",
        }
        for learner in learners
    ]
    errors = [learner["error"] for learner in learners]
    scale = {"type": "log", "tickformat": ".3~g", "nticks": 8} if max(errors) > 10 * min(errors) > 0 else {}
    return figure(
        boxes,
        xaxis=axis(capfirst(f"{measure(model)} of a fold"), model.unit, zeroline=False, **scale),
        yaxis={"autorange": "reversed"},
        height=_height(len(boxes)),
    )


def tukey_intervals(model: metamodels.Metamodel) -> Figure | None:
    """Each rival's error over the winner's; the comparison itself is on the logarithms."""
    winner = model.report["winner"]
    comparison = model.report["comparison"] or {"pairs": []}
    pairs = [pair for pair in comparison["pairs"] if winner in (pair["a"], pair["b"])]
    if not pairs:
        return None
    rows = sorted((_against(winner, pair) for pair in pairs), key=lambda row: row["ratio"])
    intervals = [
        {
            "x": [row["low"], row["ratio"], row["high"]],
            "y": [text(row["name"])] * 3,
            "mode": "lines+markers",
            "line": {"color": FAIL if row["significant"] else INK, "width": 1.5},
            "marker": {"size": [0, 8, 0], "symbol": "circle" if row["significant"] else "circle-open"},
            "hovertemplate": "× %{x:.3~g}<extra></extra>",
        }
        for row in rows
    ]
    span = max(row["high"] for row in rows) / min(1, *(row["low"] for row in rows))
    ticks: dict[str, Any] = {"dtick": "D2" if span < 300 else 1} if span > 5 else {}
    return figure(
        intervals,
        xaxis=axis(f"Error as a multiple of that of {winner}", type="log", tickformat=".3~g", **ticks),
        yaxis={"autorange": "reversed"},
        shapes=[_upright(1)],
        height=_height(len(rows)),
    )


def _upright(x: float) -> dict[str, Any]:
    return {"type": "line", "x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1, "line": GUIDE}


def _against(winner: str, pair: dict[str, Any]) -> dict[str, Any]:
    sign, name = (1, pair["a"]) if pair["b"] == winner else (-1, pair["b"])
    low, ratio, high = sorted(float(np.exp(sign * pair[key])) for key in ("lower", "difference", "upper"))
    return {"name": name, "low": low, "ratio": ratio, "high": high, "significant": pair["p"] < 0.05}


def _shown_runs(model: metamodels.Metamodel) -> tuple[list[float], list[float]]:
    """All runs of a small study; of a large one, the worst predicted and an even sample of the rest."""
    actual, predicted = model.out_of_fold
    worst = np.argsort(-np.abs(actual - predicted))[: MOST_POINTS // 100]
    shown = np.union1d(worst, np.arange(0, len(actual), -(-len(actual) // MOST_POINTS)))
    return actual[shown].tolist(), predicted[shown].tolist()


def _points(x: list[float], y: list[float], hover: str) -> dict[str, Any]:
    marker = {"color": ACCENT, "size": 6 if len(x) < 500 else 4, "opacity": 0.6}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "hovertemplate": f"{hover}<extra></extra>"}


def _height(rows: int) -> int:
    return max(220, 70 + 30 * rows)
