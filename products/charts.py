"""Pictures of runs: the preview's histograms, the scatter matrix and parallel coordinates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from products.models.parts import Parameter
from products.plots import ACCENT, FAIL, INK, Figure, figure, text

BINS = 16
MOST_TICKS = 12
MOST_LEVELS = 6
LOOKS: dict[str, dict[str, Any]] = {
    "used": {"opacity": 0.7},
    "excluded": {"color": "#8793a3", "symbol": "circle-open"},
    "failed": {"color": FAIL, "symbol": "x-thin", "line": {"width": 1.5, "color": FAIL}},
}


@dataclass(frozen=True)
class Histogram:
    bars: list[dict[str, float]]  # x, y, width and height in a box of 100 by 24
    levels: list[Any]  # all values where they are few, otherwise the lowest and the highest
    count: int  # of distinct values
    missing: int

    @property
    def others(self) -> int:
        return self.count - len(self.levels)


def histogram(values: pd.Series) -> Histogram:
    present = values.dropna()
    if values.dtype == object:
        frequencies = present.value_counts()
        counts, count, levels = frequencies.to_numpy()[:BINS], len(frequencies), list(frequencies.index[:3])
        levels = levels if sum(map(len, levels)) <= 30 else levels[:1]
    else:
        distinct, counts = np.unique(present.to_numpy(), return_counts=True)
        count, levels = len(distinct), (distinct if len(distinct) <= 4 else distinct[[0, -1]]).tolist()
        if count > 1:
            scaled = distinct / np.abs(distinct).max()
            counts = np.histogram((scaled - scaled[0]) / (np.ptp(scaled) or 1), BINS, weights=counts)[0]
    width = 100 / max(len(counts), 5)
    heights = [(i, max(24 * n / max(counts), 1.5)) for i, n in enumerate(counts) if n]
    bars = [{"x": i * width, "y": 24 - high, "width": width - 1, "height": high} for i, high in heights]
    return Histogram(bars, levels, count, len(values) - len(present))


def _coded(values: pd.Series, seed: int) -> tuple[list[float | None], dict[str, Any]]:
    """Values as numbers for an axis, and the ticks that name its levels."""
    ticks: dict[str, Any] = {}
    if values.dtype == object:
        codes, names = pd.factorize(values, sort=True)
        shown = range(0, len(names), len(names) // MOST_TICKS + 1)
        ticks = {"tickvals": list(shown), "ticktext": [text(names[i][:16]) for i in shown]}
        values = pd.Series(np.where(codes < 0, np.nan, codes))
    if is_spread(values):
        levels = np.unique(values.dropna())
        reach = min(np.diff(levels).min() / 4, (levels[-1] - levels[0]) / 25)
        values = values + reach * np.random.default_rng(seed).uniform(-1, 1, len(values))
        ticks = ticks or {"tickvals": levels.tolist(), "ticktext": [f"{level:.4g}" for level in levels]}
    return [None if value != value else value for value in values.tolist()], ticks


def is_spread(values: pd.Series) -> bool:
    """Whether so many runs share a few levels that they would hide each other."""
    return 1 < values.nunique() <= min(MOST_LEVELS, values.count() / 8)


def _colours(values: pd.Series) -> dict[str, Any]:
    ranks = values.rank().sub(0.5).div(max(values.count(), 1)).fillna(0.5).round(2)
    return {
        "color": ranks.tolist(),
        "colorscale": [[0, ACCENT], [0.5, "#9aa7b8"], [1, "#d9822b"]],
        "cmin": 0,
        "cmax": 1,
    }


def _title(parameter: Parameter, width: int, line_break: str = "<br>") -> str:
    name = parameter.title if len(parameter.title) <= width else f"{parameter.title[: width - 1]}…"
    return text(name) + (f"{line_break}[{text(parameter.unit)}]" if parameter.unit else "")


def scatter_matrix(
    runs: pd.DataFrame, states: pd.Series, labels: list[str], shown: list[Parameter]
) -> Figure:
    """Each pair of parameters once, below the diagonal, coloured by the last."""
    coded = [_coded(runs[parameter.name], i) for i, parameter in enumerate(shown)]
    spread = [is_spread(runs[parameter.name]) for parameter in shown]
    size = len(shown) - 1
    layout: dict[str, Any] = {}
    traces = []
    for i in range(size):
        suffix, start = str(i + 1) if i else "", i / size
        domain = [start + 0.012, start + 1 / size - 0.012]
        for letter, column, place in (("x", i, domain), ("y", i + 1, [1 - domain[1], 1 - domain[0]])):
            title = {"text": _title(shown[column], 20), "font": {"size": 11}}
            axis = {"domain": place, "anchor": "free", "position": 0, "zeroline": False, "showgrid": False}
            layout[f"{letter}axis{suffix}"] = axis | {"title": title, "nticks": 5} | coded[column][1]
    pairs = [(row, column) for row in range(size) for column in range(row + 1)]
    for state, look in LOOKS.items():
        chosen = np.flatnonzero(states == state).tolist()
        colours = _colours(runs[shown[-1].name].iloc[chosen]) if state == "used" else {}
        for row, column in pairs if chosen else []:
            exact = [f"%{{{axis}}}" for axis, i in (("x", column), ("y", row + 1)) if not spread[i]]
            traces.append(
                {
                    "x": [coded[column][0][i] for i in chosen],
                    "y": [coded[row + 1][0][i] for i in chosen],
                    "text": [text(labels[i]) for i in chosen],
                    "xaxis": f"x{column + 1 if column else ''}",
                    "yaxis": f"y{row + 1 if row else ''}",
                    "mode": "markers",
                    "marker": {"size": 6 if len(runs) < 300 else 4, **colours, **look},
                    "name": state,
                    "legendgroup": state,
                    "showlegend": row == 0,
                    "hovertemplate": f"%{{text}}<br>{', '.join(exact)}<extra></extra>",
                }
            )
    panels = [
        {"type": "rect", "layer": "below", "fillcolor": "#f4f6f9", "line": {"width": 0}}
        | {"xref": f"x{column + 1 if column else ''} domain", "yref": f"y{row + 1 if row else ''} domain"}
        | {"x0": 0, "x1": 1, "y0": 0, "y1": 1}
        for row, column in pairs
    ]
    legend = {"x": 1, "xanchor": "right", "y": 1}
    height = max(340, 110 * size + 70)
    return figure(
        traces, **layout, shapes=panels, height=height, showlegend=states.nunique() > 1, legend=legend
    )


def parallel_coordinates(runs: pd.DataFrame, shown: list[Parameter]) -> Figure | None:
    """A line for each run that has all the values, coloured by the last."""
    complete = runs[[parameter.name for parameter in shown]].dropna()
    if complete.empty:
        return None
    coded = [_coded(complete[parameter.name], i) for i, parameter in enumerate(shown)]
    dimensions = [
        {
            "label": _title(parameter, 22, " "),
            "values": values,
            "tickformat": ".4~g",
            **ticks,
        }
        for parameter, (values, ticks) in zip(shown, coded, strict=True)
    ]
    crowded = sum(len(dimension["label"]) for dimension in dimensions) > 80
    trace = {
        "type": "parcoords",
        "dimensions": dimensions,
        "line": _colours(complete[shown[-1].name]),
        "labelangle": -14 if crowded else 0,
        "tickfont": {"color": INK, "size": 11, "weight": 600},
        "rangefont": {"color": "rgba(0,0,0,0)"},  # the ends of a spread axis are no run's values
    }
    return figure([trace], height=360, margin={"l": 64, "r": 80, "t": 70 if crowded else 50, "b": 12})
