"""The schema's examples, on the demo's toothed cup. Tests send the requests and check the answers' shapes."""

from typing import Any

DESIGN = {"X_T0_A0": 55, "X_T0_W0": 3, "X_T0_L0": 3, "X_T0_R1": 0.6, "X_T0_R2": 0.3}
GEOMETRY = {"features": [{"kind": "tooth", "dimensions": {"X_T0_N": 30}}, {"kind": "cup"}], "density": 7850}
WITH_UNITS = DESIGN | {"X_T0_W0": "0.1 in"}
FORCE = {"value": 2310.4, "lower": 2262.1, "upper": 2358.7, "unit": "kN", "inside": True, "limited": True}
FAILING = {"verdict": "fail", "targets": {"F_form": FORCE | {"verdict": "fail"}}}
FINDING = {
    "severity": "error",
    "kind": "limit",
    "message": "F_form is 2310 kN, which is 110 kN above its limit of 2200 kN.",
    "advice": "",
    "targets": ["F_form"],
    "parameters": [],
}
WIDTH = {
    "name": "X_T0_W0",
    "identifier": "X_T0_W0",
    "meaning": "tooth width",
    "group": "Tooth",
    "kind": "number",
    "unit": "mm",
    "si": {"unit": "m", "factor": 0.001, "offset": 0},
    "required": True,
    "default": None,
    "typical": 2.5,
    "low": 2,
    "high": 3,
    "levels": [2, 2.5, 3],
    "integer": False,
    "categories": [],
}
FORM = {
    "id": 1,
    "name": "Toothed cup",
    "synthetic": True,
    "revision": "0b0e6f0c-5d0b-4f0e-9a55-3f6f3c1d7a42",
    "parameters": [WIDTH],
    "targets": [
        {
            "name": "F_form",
            "meaning": "forming force",
            "unit": "kN",
            "limit": {"lower": None, "upper": 2200, "advice": ""},
            "metamodel": 1,
        }
    ],
    "rules": [{"formula": "X_T0_R1 <= X_T0_W0 / 2", "severity": "error", "advice": ""}],
}
REFUSED = "X_T0_W0: kg cannot be converted to mm: they measure different things."


def _asking(title: str, **more: Any) -> dict[str, Any]:
    return {"request": {title: {"design": DESIGN, **more}}}


EXAMPLES: dict[str, Any] = {
    "refusal": {"detail": REFUSED, "errors": [{"field": "design.X_T0_W0", "message": REFUSED}]},
    "tabs": "verdict\tF_form [kN]\tF_form lower\tF_form upper\tF_form inside\tF_form verdict\r\n"
    "fail\t2310.4\t2262.1\t2358.7\ttrue\tfail\r\n",
    "GET /me/": {"response": {"A designer": {"id": 2, "username": "designer", "role": "designer"}}},
    "POST /parts/": {"request": {"A part": {"name": "Bracket", "material": "DC04"}}},
    "POST /parts/{part_id}/learn/": {"request": {"The published procedure": {"protocol": "paper"}}},
    "PATCH /parts/{part_id}/preparation/": {"request": {"No filters": {"outliers": None, "impute": False}}},
    "PATCH /parts/{part_id}/columns/": {
        "request": {"A better name": {"columns": {"contact": {"name": "tool contact"}}}}
    },
    "POST /parts/{part_id}/limits/": {
        "request": {"A press's force": {"target": "F_form", "upper": "2.2 MN"}}
    },
    "POST /parts/{part_id}/rules/": {
        "request": {"A rule": {"formula": "X_T0_R1 <= X_T0_W0 / 2", "severity": "error"}}
    },
    "POST /parts/{part_id}/derived/": {
        "request": {"A ratio": {"name": "ratio", "formula": "X_T0_L0 / X_T0_W0"}}
    },
    "GET /parts/{part_id}/form/": {"response": {"Shortened": FORM}},
    "POST /parts/{part_id}/assess/": {
        "request": {"One design": {"design": WITH_UNITS}, "Many": {"designs": [DESIGN, WITH_UNITS]}},
        "response": {
            "One design": FAILING | {"design": DESIGN, "derived": {}, "findings": [FINDING]},
            "Many": {"assessments": [FAILING]},
        },
    },
    "POST /parts/{part_id}/suggest/": _asking("Keep the angle", locked=["X_T0_A0"]),
    "POST /parts/{part_id}/optimise/": _asking(
        "Least force", goals=[{"target": "F_form", "direction": "minimise"}]
    ),
    "POST /parts/{part_id}/profile/": _asking("Along the width", parameters=["X_T0_W0"]),
    "POST /parts/{part_id}/map/": _asking("Width and length", x="X_T0_W0", y="X_T0_L0"),
    "POST /parts/{part_id}/explain/": _asking("A design"),
    "POST /parts/{part_id}/tolerances/": _asking("± 0.05 mm", tolerances={"X_T0_R1": 0.05}),
    "POST /parts/{part_id}/shape/": _asking("A design"),
    "POST /parts/{part_id}/designs/": _asking("Save it", name="Wide teeth"),
    "PUT /parts/{part_id}/features/": {"request": {"A toothed cup": GEOMETRY}},
    "POST /shape/": {"request": {"A toothed cup": GEOMETRY}},
    "POST /parts/{part_id}/planned-runs/": _asking("A run"),
    "POST /parts/{part_id}/cad/export/": {
        "request": {"A design table": {"system": "catia", "designs": [DESIGN], "names": ["TOOTH_01"]}}
    },
}
