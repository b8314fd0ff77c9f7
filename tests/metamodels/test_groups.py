import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from metamodels import DataError, Metamodel, Problem, learn


def alloys(count, seed=0):
    """Synthetic: each alloy has its own strength, which its copper identifies but does not explain."""
    rng = np.random.default_rng(seed)
    alloy = np.arange(count).repeat(12)
    inputs = pd.DataFrame({"copper": rng.random(count)[alloy], "ageing [h]": rng.random(len(alloy))})
    strength = 3 * inputs["ageing [h]"] + rng.normal(0, 1, count)[alloy] + rng.normal(0, 0.1, len(alloy))
    return inputs.assign(alloy=[f"A{seed}-{each}" for each in alloy]), strength.rename("strength [MPa]")


@pytest.fixture(scope="module")
def model():
    learnt = learn(*alloys(20), groups="alloy", learners=["forest"], hold_out="a0-3", workers=1)
    return Metamodel.from_bytes(learnt.to_bytes())


def test_the_error_for_a_new_group_stands_beside_that_for_a_known_one(model):
    groups = model.report["groups"]

    assert (groups["name"], groups["count"]) == ("alloy", 20)
    assert groups["new"]["rmse"] == model.report["rmse"] > 0.8
    assert groups["known"]["rmse"] < 0.7 * groups["new"]["rmse"]
    assert "for a known one" in model.report["summary"]


def test_a_new_or_unnamed_group_gets_the_wider_interval_which_covers_it(model):
    designs, strength = alloys(80, seed=1)

    new, unnamed, known = (
        model.predict(each) for each in (designs, designs.drop(columns="alloy"), designs.assign(alloy="A0-1"))
    )

    assert new.equals(unnamed)
    assert new["value"].equals(known["value"])
    assert (new["upper"] >= known["upper"]).all()
    assert (new["upper"] - new["value"]).mean() > 1.3 * (known["upper"] - known["value"]).mean()
    assert strength.between(new["lower"], new["upper"]).mean() > 0.8


def test_where_nothing_carries_over_to_new_groups_the_known_ones_decide():
    inputs, strength = alloys(8)
    strength -= 3 * inputs["ageing [h]"]

    learnt = learn(inputs, strength, groups="alloy", learners=["linear", "Gaussian process"], workers=1)

    assert learnt.report["learners"][0]["name"] == "linear"
    assert learnt.report["groups"]["known"]["rmse"] < 0.2
    assert "clearly better for known groups" in " ".join(learnt.report["notes"])


def test_a_held_out_group_is_predicted_by_the_others_alone():
    inputs, strength = alloys(6)
    held, x = inputs["alloy"] == "A0-2", np.c_[np.ones(72), inputs.iloc[:, :2]]
    errors = x[held] @ np.linalg.lstsq(x[~held], strength[~held])[0] - strength[held]

    learnt = learn(inputs, strength, "paper", ["polynomial"], "alloy", hold_out="A0-2", workers=1)

    assert learnt.report["groups"]["held_out"]["runs"] == 12
    assert learnt.report["groups"]["held_out"]["rmse"] == pytest.approx(np.sqrt((errors**2).mean()), rel=1e-4)


def test_the_group_to_hold_out_must_exist():
    inputs, strength = alloys(4)

    with pytest.raises(DataError, match=r"no group “steel” .* Known: A0-0, A0-1"):
        Problem.prepare(inputs, strength, groups="alloy", hold_out="steel")
    with pytest.raises(DataError, match="which column holds the groups"):
        Problem.prepare(inputs, strength, hold_out="A0-1")


@pytest.mark.parametrize(("spread", "provable"), [(0, True), (2.5, False)])
def test_batches_widen_a_probability_only_as_far_as_they_differ(spread, provable):
    rng = np.random.default_rng(0)
    batch, load = np.arange(12).repeat(100), rng.uniform(-1, 1, 1200)
    risk = expit(-3 + 4 * load + spread * rng.normal(size=12)[batch])
    cracked = pd.Series(np.where(rng.random(1200) < risk, "yes", "no"))

    learnt = learn(pd.DataFrame({"load": load}), cracked, groups=batch, learners=["logistic regression"])

    new, known = learnt.of_class("yes").evaluate({"load": [-0.9, -0.9], "group": ["other", 3]}).upper
    assert (new < 0.06) == provable
    assert known <= new
