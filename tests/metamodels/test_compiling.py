"""The loops of the stored forms, as NumPy and compiled."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metamodels import DataError, compiling, load
from metamodels.forms.network import activated
from metamodels.learners.gaussian_process import SmoothGaussianProcess
from metamodels.sample import Sample

STORED = Path(__file__).parents[1] / "stored" / "0.1.0"
LOOPED = [
    "gaussian_process",
    "rough_gaussian_process",
    "smooth_gaussian_process",
    "forest",
    "xgboost",
    "random_forest",
    "mlp",
    "bayesian_mlp",
]


def designs_for(model, count=200):
    """Within and around the studied ranges, and two that are absurdly far from them."""
    random = np.random.default_rng(0)
    shares = np.r_[random.uniform(-0.3, 1.3, count - 2), -1e12, 1e12]
    return pd.DataFrame(
        {
            each.name: random.choice(each.categories, count)
            if each.categories
            else each.low + random.permutation(shares) * (each.high - each.low)
            for each in model.inputs
        }
    )


@pytest.fixture(params=[np.inf, 0], ids=["as NumPy", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(compiling, "PATIENCE", request.param)


@pytest.mark.parametrize("name", LOOPED)
def test_compiling_changes_no_bit_of_a_prediction(name, monkeypatch):
    model, predicted = load(STORED / f"{name}.slassy"), []
    for patience in np.inf, 0:
        monkeypatch.setattr(compiling, "PATIENCE", patience)
        predicted.append(model.predict(designs_for(model)))
    pd.testing.assert_frame_equal(*predicted, check_exact=True)
    assert predicted[0].notna().all(axis=None)


def test_threads_and_leaving_out_the_intervals_change_no_value():
    model = load(STORED / "gaussian_process.slassy")
    designs = designs_for(model, 2500)
    whole, bare = model.evaluate(designs), model.evaluate(designs, intervals=False)
    np.testing.assert_array_equal(model.evaluate(designs, threads=3), whole)
    np.testing.assert_array_equal(bare, [whole.value, whole.value, whole.value, whole.inside])
    assert whole.value[-1] == pytest.approx(model.values(designs[-1:])[0], rel=1e-12)


def test_a_server_has_compiled_all_that_its_requests_need(monkeypatch):
    monkeypatch.setattr(compiling.Loop, "spent", 0.0)
    for each in compiling._loops:  # earlier tests may have compiled it for read-only arrays too
        monkeypatch.delitem(vars(each), "compiled", raising=False)
    compiling.compile_all()
    for model in (load(STORED / f"{name}.slassy") for name in LOOPED):
        model.predict(designs_for(model))
        model.predict(designs_for(model)[:1])
    for each in compiling._loops:
        assert len(each.compiled.signatures) == len(each.signatures), each.function


def test_a_process_without_noise_gives_the_same_value_alone_and_in_a_batch(either_way):
    random = np.random.default_rng(0)
    x, designs = random.uniform(1, 2, (50, 2)), random.uniform(1, 2, (300, 2))
    form = SmoothGaussianProcess().learn(Sample(x, np.sin(x[:, 0]) + np.exp(x[:, 1]), np.arange(50), (0, 0)))
    assert abs(form.weights).sum() > 1e3  # so that they cancel
    alone = [form.values(design[None])[0] for design in designs[::10]]
    assert form.values(designs)[::10] == pytest.approx(alone, rel=1e-12)


def test_the_deviation_of_a_process_agrees_with_the_textbook_formula():
    form = load(STORED / "gaussian_process.slassy").form
    x = load(STORED / "gaussian_process.slassy").study.x
    random = np.random.default_rng(0)
    runs, designs = (random.permuted(x[random.integers(len(x), size=n)], axis=0) for n in (170, 150))
    target = replace(form.target, power=1.0, scale=1.0, largest=1e9)
    form = replace(
        form, anchors=form._points(runs), weights=np.zeros(170), target=target, mean=1e3, noise=0.01
    )
    cross = form.covariance(runs, designs)
    removed = cross.T @ np.linalg.solve(form.covariance(runs, runs) + 0.01 * np.eye(170), cross)
    variances = form.variance * (np.diag(form.covariance(designs, designs) - removed) + 0.01)
    assert form.values_and_deviations(designs)[1] == pytest.approx(np.sqrt(variances))


def test_the_activations_agree_with_numpys_tanh(either_way):
    sums = np.r_[np.linspace(-25, 25, 20_001), 0, 1e-300, -1e-9, 1e6, -1e6, np.nan]
    plain, swish = activated(sums.copy(), "tanh"), activated(sums.copy(), "swish")
    np.testing.assert_allclose(plain, np.tanh(sums), rtol=2e-15)
    assert (abs(swish - sums * (1 + np.tanh(sums))) <= 2e-15 * abs(sums))[:-1].all()


def test_arrays_that_do_not_fit_together_are_refused_and_not_followed():
    forest, process = load(STORED / "forest.slassy"), load(STORED / "gaussian_process.slassy")
    trees, kernel = forest.form, process.form.kernel
    for changes in (
        {"left": trees.left + 10**6},
        {"features": trees.features - 1},
        {"features": trees.features + 99},
        {"leaves": trees.leaves[:1]},
        {"trees": 10**6},
    ):
        with pytest.raises(DataError, match="do not fit together"):
            replace(trees, **changes).values(forest.study.x)
    longer = replace(kernel, shares=np.ones(99), mains=np.ones(99))
    with pytest.raises(DataError, match="do not fit together"):
        replace(process.form, kernel=longer).values(process.study.x)


def test_a_long_job_turns_to_numba_even_where_no_cache_can_be_written():
    script = (
        "import sys, metamodels.compiling\n"
        "model = metamodels.load(sys.argv[1])\n"
        "first = model.form.values(model.study.x)\n"
        "assert 'numba' not in sys.modules\n"
        "metamodels.compiling.PATIENCE = 0.01\n"
        "while 'numba' not in sys.modules:\n"
        "    assert (model.form.values(model.study.x) == first).all()\n"
    )
    # This locator serves only notebooks, so Numba finds no folder, as in a read-only install.
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    subprocess.run(
        [sys.executable, "-c", script, STORED / "mlp.slassy"], env=nowhere, check=True, timeout=120
    )
