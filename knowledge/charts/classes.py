"""How well a metamodel of classes did on runs that it had not seen."""

from typing import Any

import numpy as np

import metamodels
from knowledge.charts.validation import GUIDE
from metamodels.classes.scores import curves, indicators, reliability
from products.plots import ACCENT, Figure, axis, figure, text

MOST_POINTS = 400
SHARE: dict[str, Any] = {"range": [-0.02, 1.02], "tickformat": ".0%", "zeroline": False}
DIAGONAL = {
    "x": [0, 1],
    "y": [0, 1],
    "mode": "lines",
    "line": GUIDE,
    "hoverinfo": "skip",
    "showlegend": False,
}
COLOURS = [ACCENT, "#d9822b", "#1b7a43", "#8a4fbf", "#b8322a", "#5b6878", "#1aa3b0", "#c2589b"]


def roc(model: metamodels.Metamodel) -> Figure:
    traces = [line | {"x": alarms, "y": recall} for line, alarms, recall, _ in _curves(model)]
    return _square(model, [DIAGONAL, *traces], "False alarms", "Recall")


def precision_recall(model: metamodels.Metamodel) -> Figure:
    traces = [
        line | {"x": recall[1:], "y": precision[1:], "line": line["line"] | {"shape": "vh"}}
        for line, _, recall, precision in _curves(model)
    ]
    if len(traces) == 1:
        traces.insert(0, DIAGONAL | {"y": [float(model.out_of_fold[0].mean())] * 2})
    return _square(model, traces, "Recall", "Precision")


def calibration(model: metamodels.Metamodel) -> Figure:
    """Of more than two classes, all their probabilities together."""
    codes, members = _codes(model), indicators(model.study.y, len(model.classes))
    bins = reliability(model.predictor.out_of_fold[:, codes].ravel(), members[:, codes].ravel())
    whiskers = {"array": (bins.upper - bins.share).tolist(), "arrayminus": (bins.share - bins.lower).tolist()}
    dots = {
        "x": bins.predicted.tolist(),
        "y": bins.share.tolist(),
        "text": bins.runs.tolist(),
        "error_y": whiskers | {"color": ACCENT, "thickness": 1, "width": 3},
        "mode": "markers",
        "marker": {"color": ACCENT, "size": 7},
        "hovertemplate": "predicted %{x:.1%}<br>came in %{y:.1%} of %{text}<extra></extra>",
    }
    return figure(
        [DIAGONAL, dots], xaxis=axis("Predicted probability", **SHARE), yaxis=axis("Came true", **SHARE)
    )


def confusion(model: metamodels.Metamodel) -> Figure:
    """Shaded by each actual class's shares, so that a rare class shows as well as a common one."""
    counts = np.array(model.report["confusion"])
    places = list(range(len(counts)))
    ticks: dict[str, Any] = {
        "tickvals": places,
        "ticktext": [text(model.class_label(name)) for name in model.classes],
    }
    ticks |= {"showgrid": False, "zeroline": False, "ticks": ""}
    cells = {
        "type": "heatmap",
        "z": (counts / counts.sum(axis=1, keepdims=True)).tolist(),
        "text": counts.tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 16 if len(counts) < 4 else 12 if len(counts) < 12 else 8},
        "colorscale": [[0, "#f4f6f9"], [1, ACCENT]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hovertemplate": "%{text} runs, %{z:.1%} of their class<extra></extra>",
    }
    actual = axis("Actual class", autorange="reversed", **ticks)
    return figure(
        [cells], xaxis=axis("Likeliest class", **ticks), yaxis=actual, height=max(340, 24 * len(counts))
    )


def _codes(model: metamodels.Metamodel) -> list[int]:
    """Of two classes, the other's curves say nothing new."""
    return [model.study.focus] if len(model.classes) == 2 else list(range(len(model.classes)))


def _curves(model: metamodels.Metamodel) -> list[tuple[Any, ...]]:
    """For each class: the look of its line, then its false alarm rates, recalls and precisions."""
    found = []
    for place, code in enumerate(_codes(model)):
        points = np.array(curves(model.predictor.out_of_fold[:, code], model.study.y == code))
        travelled = points[0] + points[1]
        shown = np.unique(np.r_[1, np.searchsorted(travelled, np.linspace(0, 2, MOST_POINTS))])
        line = {
            "name": text(model.class_label(model.classes[code])),
            "mode": "lines",
            "line": {"color": COLOURS[place % len(COLOURS)], "width": 2},
            "hovertemplate": "%{x:.1%}, %{y:.1%}",
        }
        found.append((line, *points[:, shown].round(5).tolist()))
    return found


def _square(model: metamodels.Metamodel, traces: list[dict[str, Any]], along: str, up: str) -> Figure:
    return figure(
        traces, xaxis=axis(along, **SHARE), yaxis=axis(up, **SHARE), showlegend=len(model.classes) > 2
    )
