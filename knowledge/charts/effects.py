"""What a metamodel itself says about its inputs."""

from typing import Any

import metamodels
from products.plots import ACCENT, Figure, axis, figure, text

MOST_INPUTS = 20
DIVERGING = [[0, ACCENT], [0.5, "#ffffff"], [1, "#d9822b"]]


def relevance(model: metamodels.Metamodel) -> Figure | None:
    ranked = sorted((model.report.get("relevance") or {}).items(), key=lambda item: -item[1])[:MOST_INPUTS]
    if not ranked:
        return None
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [share for _, share in ranked],
        "y": [text(name) for name, _ in ranked],
        "marker": {"color": ACCENT},
        "hovertemplate": "%{x:.1%}<extra></extra>",
    }
    return figure(
        [bars],
        xaxis=axis("Share of the relevance", tickformat=".0%"),
        yaxis={"autorange": "reversed", "type": "category"},
        height=80 + 26 * len(ranked),
    )


def effects(model: metamodels.Metamodel) -> list[tuple[str, Figure]]:
    return [
        (" × ".join(effect["inputs"]), _effect(model, effect)) for effect in model.report.get("effects") or []
    ]


def _effect(model: metamodels.Metamodel, effect: dict[str, Any]) -> Figure:
    units = {each.name: each.unit for each in model.inputs}
    axes = [axis(name, units.get(name, "")) for name in effect["inputs"]]
    size = axis("Effect", model.unit)
    x, y = ([text(v) if isinstance(v, str) else v for v in effect.get(key) or []] for key in "xy")
    if len(axes) == 1:
        curve = {"x": x, "y": effect["z"], "mode": "markers" if isinstance(x[0], str) else "lines"}
        return figure([curve], xaxis=axes[0], yaxis=size, height=240)
    colorbar = {"title": size["title"] | {"side": "right"}, "thickness": 10}
    surface = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": effect["z"],
        "colorscale": DIVERGING,
        "zmid": 0,
        "line": {"width": 0},
    }
    return figure([surface | {"colorbar": colorbar}], xaxis=axes[0], yaxis=axes[1], height=240)
