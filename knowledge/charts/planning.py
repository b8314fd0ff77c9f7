"""Where the planned runs lie, and whether more runs would help."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from products.plots import ACCENT, MUTED, Figure, axis, figure, text
from products.reading import Column

if TYPE_CHECKING:
    from metamodels.planning.curve import LearningCurve

MOST_PAIRS = 3


def learning_curve(curve: LearningCurve) -> Figure:
    measured = {
        "x": curve.runs,
        "y": curve.rmse,
        "error_y": {"array": curve.errors, "thickness": 1, "width": 3},
        "mode": "lines+markers",
        "line": {"color": ACCENT},
        "hovertemplate": "%{x} runs: %{y:.3~g}<extra></extra>",
    }
    trend = {
        "x": [curve.runs[-1] * 2 ** (step / 8) for step in range(9)],
        "y": [curve.rmse[-1] * (1 - curve.gain) ** (step / 8) for step in range(9)],
        "mode": "lines",
        "line": {"color": MUTED, "dash": "dot", "width": 1.5},
        "hoverinfo": "skip",
    }
    return figure(
        [measured, trend],
        xaxis=axis("Runs", rangemode="tozero"),
        yaxis=axis("RMSE", curve.unit, rangemode="tozero"),
        height=210,
    )


def coverage(columns: list[Column], planned: pd.DataFrame, earlier: Mapping[str, Any]) -> list[Figure]:
    """The pending runs among the earlier ones, for a few pairs of inputs."""
    varied = [each for each in columns if planned[each.name].nunique() > 1] or columns
    pairs = list(zip(varied[::2], [*varied[1::2], varied[0]], strict=False))[:MOST_PAIRS]
    done = pd.DataFrame(earlier).reindex(columns=planned.columns)
    return [
        figure(
            [_points(done, x, y, "done", "#b3bcc8"), _points(planned, x, y, "pending", ACCENT)],
            xaxis=axis(x.name, x.unit, zeroline=False),
            yaxis=axis(y.name, y.unit, zeroline=False),
            height=260,
        )
        for x, y in pairs
    ]


def _points(runs: pd.DataFrame, x: Column, y: Column, name: str, colour: str) -> dict[str, Any]:
    shown = runs.dropna(subset=[x.name, y.name])
    across, up = ([text(v) if isinstance(v, str) else v for v in shown[c.name].tolist()] for c in (x, y))
    return {"x": across, "y": up, "name": name, "mode": "markers", "marker": {"color": colour, "size": 7}}
