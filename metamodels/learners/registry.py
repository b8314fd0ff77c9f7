"""The one list of learners, from the most readable to the least."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from metamodels.errors import DataError

if TYPE_CHECKING:
    from metamodels.learners.base import Learner


@dataclass(frozen=True)
class Entry:
    """`path` is module.Class within this package, imported on first use.

    A readable learner gives rules. One that is never stopped finishes the race even when it is behind,
    because the report shows its curves or its relevance of the inputs.
    """

    path: str
    readable: bool = False
    paper: bool = False
    never_stopped: bool = False

    def create(self) -> Learner:
        module, name = self.path.rsplit(".", 1)
        return getattr(importlib.import_module(f"metamodels.learners.{module}"), name)()


LEARNERS = {
    "linear": Entry("polynomial.Linear", readable=True, paper=True),
    "polynomial": Entry("polynomial.Polynomial", readable=True, paper=True),
    "power law": Entry("power_law.PowerLaw", readable=True),
    "sparse polynomial": Entry("sparse_polynomial.SparsePolynomial", readable=True),
    "M5Rules": Entry("m5.M5Rules", readable=True, paper=True),
    "M5P": Entry("m5.M5P", readable=True, paper=True),
    "SUPANOVA": Entry("supanova.Supanova", never_stopped=True),
    "Gaussian process": Entry("gaussian_process.GaussianProcess", never_stopped=True),
    "rough Gaussian process": Entry("gaussian_process.RoughGaussianProcess"),
    "smooth Gaussian process": Entry("gaussian_process.SmoothGaussianProcess"),
    "forest": Entry("ensembles.Forest"),
    "XGBoost": Entry("ensembles.XGBoost"),
    "MLP": Entry("perceptron.MLP"),
    "Bayesian MLP": Entry("bayesian_perceptron.BayesianMLP"),
}
CLASSIFIERS = {
    "logistic regression": Entry("classifiers.logistic.LogisticRegression", readable=True, paper=True),
    "decision tree": Entry("classifiers.trees.DecisionTree", readable=True, paper=True),
    "k-nearest neighbours": Entry("classifiers.nearness.NearestNeighbours", paper=True),
    "random forest": Entry("classifiers.trees.RandomForest", paper=True),
    "AdaBoost": Entry("classifiers.boosting.AdaBoost", paper=True),
    "gradient boosting": Entry("classifiers.boosting.GradientBoosting", paper=True),
    "SVC": Entry("classifiers.margins.SVC", paper=True),
    "MLP classifier": Entry("classifiers.perceptron.MLP", paper=True),
}
ENTRIES = LEARNERS | CLASSIFIERS
BLEND = "blend"  # of the others, so it is no estimator of its own
PROTOCOLS = ("auto", "paper")


def is_readable(name: str) -> bool:
    return name in ENTRIES and ENTRIES[name].readable


def readability(name: str) -> int:
    """The rank, 0 for the most readable. SUPANOVA's curves can be read too; the black boxes tie."""
    return list(ENTRIES).index(name) if is_readable(name) or name == "SUPANOVA" else len(ENTRIES)


def choose_learners(
    protocol: str, wanted: Iterable[str] | None, readable_only: bool, classes: bool = False
) -> list[str]:
    if protocol not in PROTOCOLS:
        raise DataError(f"There is no protocol “{protocol}”. Choose {' or '.join(PROTOCOLS)}.")
    entries = CLASSIFIERS if classes else LEARNERS
    known = [*entries, BLEND]
    names = known if protocol == "auto" else [name for name in entries if entries[name].paper]
    if wanted is not None:
        keys = {str(name).casefold() for name in ([wanted] if isinstance(wanted, str) else wanted)}
        keys = {"mlp classifier" if classes and key == "mlp" else key for key in keys}
        if unknown := sorted(keys - {name.casefold() for name in known}):
            raise DataError(f"There is no learner “{unknown[0]}” for this target. Known: {', '.join(known)}.")
        names = [name for name in known if name.casefold() in keys]
    names = [name for name in names if is_readable(name) or not readable_only]
    if names == [BLEND]:
        raise DataError("A blend needs other learners to be made of.")
    if not names:
        raise DataError(f"No {'readable ' if readable_only else ''}learner was chosen.")
    return names
