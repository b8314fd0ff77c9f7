import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from products.errors import InputError
from products.geometry import FEATURE_TYPES, Shape
from tests.products.geometry.designs import COMBINATIONS, PUBLISHED, shape


def test_names_follow_the_published_scheme():
    assert [each.name for each in FEATURE_TYPES["tooth"].dimensions(1)] == [
        f"X_T1_{code}" for code in ("N", "A0", "W0", "L0", "R1", "R2")
    ]
    assert FEATURE_TYPES["cup"].dimensions()[0].name == "P_C_D0"
    names = [each.name for feature in FEATURE_TYPES.values() for each in feature.dimensions()]
    assert len(set(names)) == len(names)


def test_slider_ranges_hold_the_default_and_can_be_built():
    for feature in FEATURE_TYPES.values():
        for each in feature.dimensions():
            assert each.least <= each.low <= each.default <= each.high <= each.most


@pytest.mark.parametrize("kinds", COMBINATIONS, ids="+".join)
def test_every_combination_works_with_its_defaults(kinds):
    assert shape(*kinds).problems() == []


def test_all_published_designs_fit_the_default_cup():
    assert [shape("cup", "tooth", **values).problems() for values in PUBLISHED] == [[]] * 162


@pytest.mark.parametrize(
    ("kinds", "values", "parameter", "words"),
    [
        ("cup tooth", {"X_T0_N": 60}, "X_T0_N", "The 60 teeth overlap; there is room for 51"),
        ("cup tooth", {"P_C_D0": 60}, "X_T0_N", "overlap"),
        ("cup tooth", {"X_T0_R1": 2.1}, "X_T0_R1", "2.1 mm does not fit on the tooth; at most 2.05 mm fits"),
        ("cup tooth", {"X_T0_R2": 9}, "X_T0_R2", "does not fit on the flank"),
        ("cup tooth", {"X_T0_W0": 200}, "X_T0_W0", "too wide"),
        ("cup tooth", {"X_T0_N": 36.5}, "X_T0_N", "whole number"),
        ("cup tooth", {"X_T0_N": 10**400}, "X_T0_N", "between 1 and 500"),
        ("cup tooth", {"X_T0_W0": -1}, "X_T0_W0", "between 0.05 mm and 2000 mm"),
        ("cup tooth", {"X_T0_W0": "2,5"}, "X_T0_W0", "must be a number"),
        ("cup tooth", {"X_T0_W0": None}, "X_T0_W0", "must be a number"),
        ("cup tooth", {"X_T0_W0": float("nan")}, "X_T0_W0", "must be a number"),
        ("cup", {"P_C_R0": 19}, "P_C_R0", "at most 17.95 mm"),
        ("cup", {"P_C_T0": 25}, "P_C_T0", "no hollow"),
        ("plate", {"P_P_T0": 30}, "P_P_T0", "quarter of the diameter"),
        ("ring", {"P_R_D1": 100}, "P_R_D1", "leaves no wall"),
        ("cup strap", {"X_S0_N": 23}, "X_S0_N", "room for 22"),
        ("cup strap", {"X_S0_R1": 6}, "X_S0_R1", "at most 5 mm"),
        ("ring rib", {"X_R0_L0": 20}, "X_R0_L0", "at most 18.95 mm"),
        ("plate rib", {"X_R0_W0": 12, "X_R0_L1": 0.2}, "X_R0_L1", "over the edge"),
        ("plate rib", {"X_R0_L0": 43}, "X_R0_N", "ribs overlap"),
        (
            "plate strap rib",
            {"X_R0_L1": 1, "X_R0_P0": 45},
            "X_R0_P0",
            "ribs (X_R0) run into the straps (X_S0)",
        ),
        ("cup tooth tooth", {}, "X_T1_N", "run into the teeth"),
        ("tooth", {}, "features", "exactly one primary"),
        ("cup ring", {}, "features", "exactly one primary"),
        ("cup spoke", {}, "features", "no feature type “spoke”"),
    ],
)
def test_impossible_geometry_names_its_parameter_and_cause(kinds, values, parameter, words):
    [problem] = shape(*kinds.split(), **values).problems()
    assert problem.parameter == parameter
    assert words in problem.message


@pytest.mark.parametrize("method", ["volume", "mesh", "sketches", "step", "stl"])
def test_nothing_is_made_from_impossible_geometry(method):
    with pytest.raises(InputError, match="overlap") as refusal:
        getattr(shape("cup", "tooth", X_T0_N=60), method)()
    assert refusal.value.field == "X_T0_N"


@pytest.mark.parametrize("name", ["X_T0_N", "X_T0_R1", "X_S0_N", "X_S0_R1", "X_R0_R1", "X_R0_L0", "P_C_R0"])
def test_the_advised_value_fits_and_a_little_more_does_not(name):
    kinds = {"T": ("cup", "tooth"), "S": ("cup", "strap"), "R": ("ring", "rib"), "C": ("cup",)}[name[2]]
    [problem] = shape(*kinds, **{name: 99}).problems()
    advised = float(re.search(r"(?:at most|room for) ([\d.]+)", problem.message)[1])
    assert not shape(*kinds, **{name: advised}).problems()
    assert shape(*kinds, **{name: advised + (1 if name.endswith("N") else 0.01)}).problems()


@pytest.mark.parametrize(
    ("degrees", "collides"), [(30, True), (38, True), (39, False), (60, False), (88, True)]
)
def test_two_rows_of_ribs_collide_where_their_feet_meet(degrees, collides):
    # Each foot takes up atan(2.17 / 29) = 4.28° to either side, and the first row stands at 30° and 90°.
    assert bool(shape("plate", "rib", "rib", X_R1_P0=degrees).problems()) == collides


def test_other_parameters_are_ignored_and_numpy_values_accepted():
    values = {"material": "DC04", "X_T0_N": np.int64(36), "X_T0_W0": np.float32(2.5)}
    assert shape("cup", "tooth", **values).volume() == shape("cup", "tooth").volume()


def test_a_feature_listed_twice_is_refused():
    assert "twice" in Shape([("cup", 0), ("rib", 0), ("rib", 0)]).problems()[0].message


@settings(max_examples=200)
@given(st.data())
def test_any_numbers_give_a_problem_or_a_positive_volume(data):
    kinds = data.draw(st.sampled_from(COMBINATIONS))
    names = st.sampled_from(list(shape(*kinds).dimensions))
    part = shape(*kinds, **data.draw(st.dictionaries(names, st.floats() | st.floats(0, 150), max_size=4)))
    assert all(problem.parameter in part.dimensions for problem in part.problems())
    assert part.problems() or part.volume() > 0


def test_only_downloads_load_the_cad_kernel():
    script = (
        "import sys; from products.geometry import Shape; part = Shape([('cup', 0), ('tooth', 0)]);"
        "part.mass(7.85), part.mesh(), part.sketches(); print({'build123d', 'django'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).strip()
        == b"set()"
    )


def test_a_server_without_the_kernels_libraries_says_what_it_lacks(monkeypatch):
    monkeypatch.delitem(sys.modules, "products.geometry.cad", raising=False)
    monkeypatch.setitem(sys.modules, "build123d", None)
    with pytest.raises(InputError, match="libgl1"):
        Shape([("plate", 0)]).step()
