import re

import numpy as np
import pandas as pd
import pytest

from metamodels.learners.power_law import PowerLaw
from tests.metamodels.studies import bending, quick, rmse


def retyped(text, designs):
    """The printed equation's values, as a pocket calculator would give them."""
    formula = text.partition(" = ")[2].partition(", held")[0]
    spelling = str.maketrans({"−": "-", "·": "*", "^": "**", "²": "**2", "³": "**3"})
    return eval(formula.translate(spelling), {name.split()[0]: cells for name, cells in designs.items()})


@pytest.mark.parametrize("learner", ["linear", "polynomial", "power law"])
def test_a_retyped_equation_gives_the_metamodels_values(learner):
    inputs, force = bending(12)
    inputs["t [mm]"] += 1234567.89
    model = quick(inputs, force, [learner])

    for text in model.describe(), model.equation_at(inputs.iloc[0].to_dict()):
        assert rmse(retyped(text, inputs), model.form.values(model.study.x)) < 0.02 * model.report["rmse"]


def test_an_ordinary_equation_keeps_to_six_digits():
    numbers = re.findall(r"[\d.]+", quick(*bending(12), ["linear"]).describe())
    assert max(len(number.replace(".", "").lstrip("0")) for number in numbers) == 6


def test_a_power_law_has_neither_huge_coefficients_nor_terms_that_cancel():
    random = np.random.default_rng(0)
    inputs = pd.DataFrame(random.uniform([2e5, 1], [4e5, 2], (80, 2)), columns=["p", "t"])
    load = inputs.eval("(p / 2e5) ** 5 * sin(3 * t)") + random.normal(0, 0.2, 80)

    fitted = PowerLaw().fit(inputs, load.rename("F"))

    text = fitted.describe()
    terms = re.split(" [+−] ", text.partition(" = ")[2].partition(", held")[0])
    assert rmse(retyped(text, inputs), fitted.predict(inputs)) < 0.01
    assert rmse(fitted.predict(inputs), load) < 0.1 * load.std()
    assert max(np.std(retyped(f"F = {term}", inputs)) for term in terms) < 50 * load.std()
    assert not re.search(r"e[+−]\d\d ·", text)
