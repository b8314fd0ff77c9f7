import json

import numpy as np
import pandas as pd
import pytest

from metamodels import DataError, Metamodel, Problem, learn
from metamodels.failures import Failures
from metamodels.learners.registry import LEARNERS
from tests.metamodels.studies import bending, factorial, messy, quick, rmse
from tests.shared_data import shared

DESIGN = {"t": 2.0, "b": 40.0, "w": 12.0}


@pytest.fixture(scope="module")
def messy_model():
    return quick(*messy())


def notes(model):
    return " ".join(model.report["notes"])


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_takes_categories_gaps_odd_names_and_any_units(name):
    inputs, force = messy(64)
    designs, actual = messy(100, seed=5)
    model = quick(inputs, force, [name])
    predicted = Metamodel.from_bytes(model.to_bytes()).predict(designs)
    pd.testing.assert_frame_equal(predicted, model.predict(designs), check_exact=True)
    assert rmse(predicted.value, actual) < 0.6 * actual.std()
    assert "F [kN]" in model.describe()

    units = {"t [mm]": 1e-8, "b [mm]": 1e9}
    for size in (1e-8, 1e9):
        problem = Problem.prepare(
            inputs.assign(**{c: inputs[c] * units[c] for c in units}), force * size, learners=[name]
        )
        form = (
            problem.run(f"{name}/{problem.splits.final}-{problem.splits.final}", {})
            .trials[problem.splits.final]
            .form
        )
        values = form.values(problem.study.bind(designs.assign(**{c: designs[c] * units[c] for c in units})))
        assert rmse(np.maximum(values / size, 0), actual) == pytest.approx(
            rmse(predicted.value, actual), rel=0.05
        )


def test_replicates_do_not_flatter_the_error():
    inputs, _ = bending(30)
    noise = pd.Series(np.random.default_rng(0).normal(size=30), name="y")
    model = quick(
        pd.concat([inputs] * 4, ignore_index=True), pd.concat([noise] * 4, ignore_index=True), ["forest"]
    )
    assert model.report["cop"] < 0.1
    assert "90 of the runs repeat a design" in notes(model)


def test_groups_and_replicates_share_a_fold():
    inputs, force = bending(60)
    inputs.iloc[59] = inputs.iloc[0] * (1 + 1e-15)
    batch = np.arange(60) // 3
    for folds in Problem.prepare(inputs, force, "paper", groups=batch).splits.numbers:
        assert (pd.Series(folds).groupby(batch).nunique() == 1).all()
        assert folds[0] == folds[59]


def test_a_failed_run_is_left_out_but_remembered():
    inputs, force = bending()
    force[7] = np.nan
    model = quick(inputs, force)
    failed = inputs.iloc[7].to_dict()
    assert model.report["runs"] == 59
    assert model.nearest(failed, 1)[0].value is None
    farthest = (inputs - inputs.iloc[7]).abs().sum(axis=1).argmax()
    assert Failures(model).near(inputs.iloc[[7, farthest]]).tolist() == [True, False]


def test_a_constant_input_is_set_aside_and_bounds_the_domain():
    inputs, force = bending()
    model = quick(inputs.assign(**{"T [°C]": 20.0, "oil": "dry"}), force)
    assert model.constants == {"T": 20.0, "oil": "dry"}
    assert "T is 20 °C in every run" in notes(model)
    designs = pd.DataFrame([DESIGN] * 3).assign(T=[20, 25, 20], oil=["Dry", "dry", "wet"])
    assert model.predict(designs).inside.tolist() == [True, False, False]
    assert model.departures(DESIGN) == []
    assert [d.message for d in model.departures(DESIGN | {"T": 25})] == [
        "T is 25 °C, but it was 20 °C in every run."
    ]


@pytest.mark.parametrize("values", [[0.0, 0.0], [0.3, 0.1 + 0.2], [1e9, 1e9 + 1e-7]])
def test_a_constant_target_is_refused(values):
    with pytest.raises(DataError, match="does not vary"):
        learn(bending()[0], pd.Series(values * 30, name="F"))


def test_collinear_inputs_give_a_sensible_model_and_their_relation_bounds_the_domain():
    table = pd.read_csv(shared("data/energy_efficiency.csv"))[::3]
    inputs = table.iloc[:, :8]
    model = quick(inputs, table["Heating load [kWh/m2]"])
    assert model.report["cop"] > 0.85
    assert model.predict(inputs).inside.all()
    (departure,) = model.departures(inputs.iloc[30].to_dict() | {"Wall area [m2]": 300.0})
    assert "Surface area, Wall area and Roof area" in departure.message


def test_learners_that_cannot_be_fitted_are_skipped_with_the_reason():
    inputs = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 40))).add_prefix("x")
    model = learn(inputs, 5 * inputs.x3.rename("y"), workers=1)
    assert "too many for the runs" in {s["name"]: s["reason"] for s in model.report["skipped"]}["polynomial"]
    assert model.report["cop"] > 0.99
    with pytest.raises(DataError, match=r"No learner could be fitted\. polynomial"):
        quick(inputs, inputs.x3.rename("y"), ["polynomial"])


def test_two_level_factors_get_no_squares():
    inputs = factorial(a=[1, 2], b=[1, 2], c=[1, 2], d=[1, 2], e=[1, 2, 3])
    model = quick(inputs, (inputs.a * inputs.b + inputs.e**2).rename("y"), ["polynomial"])
    highest = {(factor.input, factor.power) for term in model.rules()[0].terms for factor in term.factors}
    assert highest == {("a", 1), ("b", 1), ("c", 1), ("d", 1), ("e", 1), ("e", 2)}


@pytest.mark.parametrize(("runs", "folds", "level"), [(8, 4, 0.88), (25, 5, 0.9)])
def test_few_runs_get_fewer_folds_and_only_a_level_that_they_support(runs, folds, level):
    report = learn(*bending(runs), workers=1).report
    assert (report["folds"], report["interval"]["level"]) == (folds, level)
    assert not [skipped for skipped in report["skipped"] if "failed" in skipped["reason"]]
    json.dumps(report, allow_nan=False)


def test_too_few_runs_are_refused():
    with pytest.raises(DataError, match=r"at least 8 .* only 7"):
        learn(*bending(7))


def test_a_zero_in_the_target_leaves_mape_undefined():
    inputs, force = bending()
    assert quick(inputs, force).report["metrics"]["mape"] > 0
    assert quick(inputs, force - force[0]).report["metrics"]["mape"] is None


def test_a_positive_target_gets_no_negative_prediction_or_bound():
    predicted = quick(*bending(), ["linear"]).predict(pd.DataFrame({"t": [1, -5], "b": 20, "w": 16}))
    assert (predicted.value >= 0).all()
    assert (predicted.lower == 0).all()
    assert (predicted.upper > 0).all()


def test_whole_numbers_are_numeric_unless_marked_as_categories():
    inputs, force = bending()
    inputs["ribs"] = np.arange(60) % 3
    assert quick(inputs, force).inputs[-1].levels == (0, 1, 2)
    model = quick(inputs.astype({"ribs": "category"}), force)
    assert model.inputs[-1].categories == ("0", "1", "2")
    assert model.departures(DESIGN | {"ribs": 2.0}) == []


def test_query_columns_are_bound_by_name(messy_model):
    designs = messy(5, seed=2)[0]
    shuffled = designs.iloc[:, ::-1].rename(columns={"t [mm]": "t"}).assign(comment="x")
    pd.testing.assert_frame_equal(messy_model.predict(shuffled), messy_model.predict(designs))
    assert messy_model.predict(designs[:0]).empty


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.drop(columns="b [mm]"), "lacks b"),
        (lambda table: table.assign(steel="S235"), "no category “S235”. Known: DC04, DP600, Ö<1>"),
        (lambda table: table.assign(**{"t [mm]": "thick"}), "t must be a number"),
        (lambda table: table.assign(**{"t [mm]": np.inf}), "t must be a finite number"),
        (lambda table: table.rename(columns={"t [mm]": "t [in]"}), "given in in, but was learnt in mm"),
    ],
)
def test_a_bad_query_names_the_cause(messy_model, spoil, message):
    with pytest.raises(DataError, match=message):
        messy_model.predict(spoil(messy(5)[0]))


def test_spellings_of_a_category_are_one():
    inputs, force = bending()
    model = quick(inputs.assign(ink=["KEY", "KEY", "KeY", " key", "TYPE"] * 12), force)
    assert model.inputs[-1].categories == ("KEY", "TYPE")
    assert "count as one category" in notes(model)


def test_bounds_and_ranges_in_a_numeric_column_count_as_missing():
    inputs, force = bending()
    inputs["b [mm]"] = ["<5", "150-200", *inputs["b [mm]"][2:].astype(str)]
    model = quick(inputs, force)
    assert model.inputs[1].categories == ()
    assert "“<5”, “150-200”" in notes(model)


def test_an_input_that_gives_away_the_target_is_pointed_out():
    inputs, force = bending()
    assert "work all but gives away F" in notes(
        quick(inputs.assign(work=2 * force + inputs["t [mm]"] / 10), force)
    )
    assert "gives away" not in notes(quick(inputs, force))


@pytest.mark.parametrize("wrong", [-9999, 900])
def test_a_result_far_from_all_others_is_named(wrong):
    inputs, force = bending()
    assert "Far from" not in notes(quick(inputs, force))
    force[[0, 6]] = np.nan, wrong
    assert f"suggest for F: row 7 ({wrong} kN)." in notes(quick(inputs, force, keep_suspects=True))


@pytest.mark.parametrize(
    ("offset", "marks", "cut"),
    [(0, [-9999], None), (0, [9999], 10), (2000, [-9999] * 25, None), (-10, [1e30, -99999], None)],
)
def test_a_stand_in_for_a_failed_run_is_refused(offset, marks, cut):
    inputs, force = bending()
    force += offset
    force[6 : 6 + len(marks)] = marks
    with pytest.raises(DataError, match=r"F is out of all proportion in row 7 .* NaN .* keep_suspects"):
        quick(inputs, force, learners=None, cut=cut)


def test_results_that_span_decades_are_not_refused():
    inputs, _ = bending(12)
    lives = pd.Series([2e3, 5e3, 9e3, 2e4, 3e4, 6e4, 1e5, 2e5, 4e5, 7e5, 1e6, 5e7], name="life")
    assert quick(inputs, lives).report["runs"] == 12


def test_the_target_is_matched_to_the_inputs_by_index():
    inputs, force = bending()
    assert quick(inputs, force[::-1]).to_bytes() == quick(inputs, force).to_bytes()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x, y: learn(x, y[:-1]), "60 rows"),
        (lambda x, y: learn(x.assign(F=y), y), "cannot be an input"),
        (lambda x, y: learn(x.assign(t=1), y), "More than one input is called t"),
        (lambda x, y: learn(x * 0, y), "No input varies"),
        (lambda x, y: learn(x, y.replace(y[3], np.inf)), "infinite or too large in row 4"),
        (lambda x, y: learn(x, y, groups=np.arange(60) % 2), "at least 3 groups"),
        (lambda x, y: learn(x, y, protocol="fast"), "no protocol"),
        (lambda x, y: learn(x, y, learners=["oracle"]), "no learner “oracle”"),
    ],
)
def test_a_bad_request_names_the_cause(call, message):
    with pytest.raises(DataError, match=message):
        call(*bending())
