"""Two versions of a metamodel in one plot, each on the runs that it held out."""

import numpy as np

import metamodels
from knowledge.charts import validation
from knowledge.models.releases import Metamodel
from metamodels.classes.scores import curves
from products.plots import ACCENT, Figure, axis, figure

COLOURS = ["#d9822b", ACCENT]
MOST_POINTS = 500
LEGEND = {"showlegend": True, "legend": {"orientation": "h", "y": 1.12}}


def side_by_side(pair: list[Metamodel], models: list[metamodels.Metamodel]) -> list[tuple[str, str, Figure]]:
    """Titles, explanations and plots; none where the two do not predict the same thing."""
    focus, held_out = (
        models[1].focus,
        "Each version on its own runs, predicted by models that did not see them.",
    )
    if focus not in (models[0].classes or [None]):
        return []
    if focus:
        models = [model.of_class(focus) for model in models]
        first = f"Finding “{focus}”", f"{held_out} Up and left is better.", hit_rates(pair, models)
    else:
        first = "Predicted against actual", held_out, predicted_against_actual(pair, models)
    caveat = "Further left is better, but a version that covers harder runs has larger errors."
    return [first, ("How large the errors are", caveat, error_shares(pair, models))]


def predicted_against_actual(pair: list[Metamodel], models: list[metamodels.Metamodel]) -> Figure:
    plots = [validation.predicted_against_actual(model) for model in models]
    traces = []
    for metamodel, plot, colour, symbol in zip(pair, plots, COLOURS, ["diamond", "circle"], strict=True):
        guide, points = plot["data"]
        points["marker"] |= {"color": colour, "symbol": symbol}
        traces += [guide | {"showlegend": False}, points | {"name": f"Version {metamodel.version}"}]
    return figure(traces, **plots[0]["layout"], **LEGEND)


def hit_rates(pair: list[Metamodel], models: list[metamodels.Metamodel]) -> Figure:
    rates = [curves(model.out_of_fold[1], model.out_of_fold[0] == 1)[:2] for model in models]
    return figure(
        _lines(pair, rates, "%{y:.0%} found, %{x:.0%} false alarms"),
        xaxis=axis("False alarms", tickformat=".0%"),
        yaxis=axis("Found", tickformat=".0%"),
        **LEGEND,
    )


def error_shares(pair: list[Metamodel], models: list[metamodels.Metamodel]) -> Figure:
    shares = np.linspace(0, 1, 101)
    errors = [(np.quantile(abs(np.subtract(*model.out_of_fold)), shares), shares) for model in models]
    title = "Absolute error of the probability" if models[0].classes else "Absolute error"
    return figure(
        _lines(pair, errors, "%{y:.0%} within %{x:.3~g}"),
        xaxis=axis(title, models[0].unit, rangemode="tozero"),
        yaxis=axis("Runs within that error", tickformat=".0%"),
        **LEGEND,
    )


def _lines(pair: list[Metamodel], points: list[tuple[np.ndarray, np.ndarray]], hover: str) -> list[dict]:
    lines = []
    for metamodel, (x, y), colour, dash in zip(pair, points, COLOURS, ["dash", "solid"], strict=True):
        shown = np.unique(np.linspace(0, len(x) - 1, MOST_POINTS).round().astype(int))
        lines.append(
            {
                "x": x[shown].tolist(),
                "y": y[shown].tolist(),
                "mode": "lines",
                "name": f"Version {metamodel.version}",
                "line": {"color": colour, "dash": dash},
                "hovertemplate": hover,
            }
        )
    return lines
