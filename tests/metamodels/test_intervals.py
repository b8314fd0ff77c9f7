from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

from metamodels import Problem, learn
from metamodels.forms.base import Form
from metamodels.learners.power_law import PowerLaw
from tests.metamodels.studies import bending, between, coverage, factorial, quick, rmse


@pytest.mark.parametrize("learner", ["polynomial", "Gaussian process"])
def test_intervals_cover_small_and_large_values_alike(learner):
    designs, actual = bending(1000, seed=99, noise=0.1)
    covered = []
    for seed in range(4):
        predicted = quick(*bending(120, seed, noise=0.1), [learner]).predict(designs)
        covered.append(
            actual.between(predicted.lower, predicted.upper)
            .groupby(pd.qcut(predicted.value, 5, labels=False))
            .mean()
        )
    assert 0.87 <= np.mean(covered) <= 0.95
    assert np.mean(covered, axis=0).min() >= 0.8


def test_intervals_from_few_runs_cover_the_largest_values():
    designs, actual = bending(500, seed=99, noise=0.1)
    shares = []
    for seed in range(20):
        predicted = quick(*bending(12, seed, noise=0.1), ["linear"]).predict(designs)
        top = pd.cut(predicted.value, 5, labels=False) == 4
        shares.append(coverage(predicted[top], actual[top]))
    assert np.mean(shares) >= 0.8


def test_intervals_from_few_runs_are_not_needlessly_wide():
    shares = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        inputs = pd.DataFrame({"t": random.uniform(1, 3, 510)})
        force = 10 * inputs.t.rename("F") + random.normal(size=510)
        shares.append(coverage(quick(inputs[:10], force[:10], ["linear"]).predict(inputs[10:]), force[10:]))
    assert 0.87 <= np.mean(shares) <= 0.95


def test_intervals_widen_beyond_the_runs():
    predicted = quick(*bending(), ["linear"]).predict(pd.DataFrame({"t": [3, 6, 12], "b": 40, "w": 12}))
    widths = predicted.upper - predicted.value
    assert widths[2] > 2 * widths[1] > 4 * widths[0]


def sag(x):
    return (x.force * x.length**3 / (x.modulus * x.width * x.height**3)).rename("sag")


def forming_force(x):
    return (x.force**0.8 * (1 + x.length / 900) * x.width / (1 + 20 / x.height) + x.modulus * 20).rename("F")


def beams(*counts):
    ranges = {
        "force": (500, 1500),
        "length": (400, 800),
        "modulus": (70, 210),
        "width": (20, 40),
        "height": (20, 35),
    }
    return factorial(
        **{name: np.linspace(*ranges[name], count) for name, count in zip(ranges, counts, strict=True)}
    )


@pytest.mark.parametrize(("formula", "counts"), [(sag, (2, 2, 2, 2, 2)), (forming_force, (3, 2, 2, 2, 3))])
def test_smooth_formulas_are_predicted_between_the_levels(formula, counts):
    inputs = beams(*counts)
    designs = between(inputs)
    predicted = learn(inputs, formula(inputs), workers=1).predict(designs)
    assert rmse(predicted.value, formula(designs)) < 0.03 * formula(designs).std()
    assert coverage(predicted, formula(designs)) >= 0.8


def test_three_levels_prove_an_exact_formula():
    inputs = factorial(a=[2, 3, 4], b=[1, 1.5, 2], c=[10, 11, 12])
    formula, designs = "a * b / c**2", between(inputs)
    predicted = quick(inputs, inputs.eval(formula), ["power law"]).predict(designs)
    assert (predicted.upper - predicted.lower).max() < 0.01 * designs.eval(formula).std()


@pytest.mark.parametrize(("factor", "levels"), [("log(a)", [2, 4]), ("(1 + a)", [0.5, 2])])
def test_two_round_levels_that_mimic_a_power_prove_nothing(factor, levels):
    inputs = factorial(a=levels, b=[1, 1.5], c=[10, 12], d=[100, 140], e=[3, 4])
    formula, designs = f"{factor} * b * c**2 * d / e", between(inputs)
    predicted = quick(inputs, inputs.eval(formula), ["power law"]).predict(designs)
    assert coverage(predicted, designs.eval(formula)) >= 0.8


def test_of_many_sums_that_fit_two_levels_a_tame_one_is_kept():
    inputs = factorial(k=[300, 600], area=[50, 100], before=[20, 30], after=[8, 14], mu=[0.05, 0.3])
    formula, designs = "k * area * log(before / after) * (1 + mu)", between(inputs)
    predicted = PowerLaw().fit(inputs, inputs.eval(formula)).predict(designs)
    assert rmse(predicted, designs.eval(formula)) < 0.12 * designs.eval(formula).std()


@pytest.mark.parametrize("counts", [(2, 2, 2, 2, 2), (3, 3, 2, 3, 3)])
def test_the_published_learners_intervals_cover_between_the_levels(counts):
    inputs = beams(*counts)
    designs = between(inputs)
    predicted = learn(inputs, forming_force(inputs), "paper", workers=1).predict(designs)
    assert coverage(predicted, forming_force(designs)) >= 0.8


def test_the_interval_covers_a_final_fit_that_bends_between_three_levels_as_no_test_did():
    inputs = factorial(a=[1, 2, 3], b=[1, 2, 3], c=[1, 2, 3])
    model, designs = with_a_rippled_final_fit(inputs, ["power law", "Gaussian process"]), between(inputs)
    predicted = model.predict(designs)
    assert rmse(predicted.value, designs.eval("a * b * c")) > 0.1
    assert coverage(predicted, designs.eval("a * b * c")) >= 0.8


def test_the_stated_error_allows_for_a_final_power_law_that_strays_from_those_of_the_folds():
    designs = between(factorial(a=[1, 3], b=[1, 3], c=[1, 3]))
    model = with_a_rippled_final_fit(designs[:30], ["power law"])
    true = rmse(model.predict(designs).value, designs.eval("a * b * c"))
    assert model.report["rmse"] == pytest.approx(true, rel=0.25)


def with_a_rippled_final_fit(inputs, learners):
    problem = Problem.prepare(inputs, inputs.eval("a * b * c"), learners=learners)
    done = {piece: problem.run(piece, {}) for piece in problem.next_pieces({})}
    final = problem.splits.final
    trials = next(o.trials for piece, o in done.items() if piece.startswith("power") and final in o.trials)
    trials[final] = replace(trials[final], form=Rippled(trials[final].form))
    return problem.conclude(done)


@dataclass
class Rippled(Form):
    form: Form

    def values(self, x):
        return self.form.values(x) + 0.3 * np.sin(np.pi * x[:, 0]) ** 2


def test_a_learner_that_only_steps_between_the_levels_does_not_win():
    inputs = factorial(a=[1, 2, 3], b=[1, 2, 3], c=range(8))
    random = np.random.default_rng(0)
    y = (inputs.a * inputs.b + inputs.a**2 + random.normal(0, 0.01, len(inputs))).rename("y")
    report = quick(inputs, y, ["linear", "XGBoost"]).report
    assert report["learners"][0]["name"] == "XGBoost"
    assert report["winner"] == "linear"
    assert "between the levels" in " ".join(report["notes"])
