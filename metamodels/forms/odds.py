"""Calibrated probabilities of classes, from the scores of one or more forms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metamodels.forms.base import Form, Term
from metamodels.forms.encoding import Encoding
from metamodels.forms.forest import ForestForm
from metamodels.forms.model_tree import ModelTree
from metamodels.forms.wording import equation_text
from metamodels.inputs import Input
from metamodels.storage import stored


@stored("odds")
@dataclass(frozen=True, eq=False)
class Odds(Form):
    """`values` is (designs, classes): a softmax of the weighted scores, mixed with the classes' `shares`.

    `doubt` is the share of that mixture: how often the inputs say nothing about the class. A scorer with a
    `cushion` gives votes, of which the logarithm is taken once the cushion is added.
    """

    classes: tuple[str, ...]
    scorers: tuple[Form, ...]
    cushions: tuple[float, ...]
    weights: np.ndarray
    offsets: np.ndarray
    shares: np.ndarray
    doubt: float
    names: tuple[str, ...] = ()

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.from_scores([scorer.values(x) for scorer in self.scorers])

    def from_scores(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return (1 - self.doubt) * softmax(self.logits(scores)) + self.doubt * self.shares

    def logits(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        logits = self.offsets
        for each, cushion, weight in zip(scores, self.cushions, self.weights, strict=True):
            logits = logits + weight * as_logits(each, cushion)
        return logits

    def shares_of_members(self) -> dict[str, float]:
        """Of a blend, whose scorers are the learners in `names`."""
        return dict(zip(self.names, (self.weights / (self.weights.sum() or 1)).tolist(), strict=True))

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        if self.names:
            listed = ", ".join(f"{name} {share:.0%}" for name, share in self.shares_of_members().items())
            return f"The odds of {target} are a blend of {listed}."
        scorer = self.scorers[0]
        if isinstance(scorer, LinearScores):
            return self._equations(scorer, inputs, target)
        if isinstance(scorer, Sorting):
            return self._tree(scorer, inputs, target)
        return f"{scorer.describe(inputs, target)} Its probabilities are calibrated on held-out runs."

    def _equations(self, scorer: LinearScores, inputs: Sequence[Input], target: str) -> str:
        slopes = self.weights[0] * scorer.slopes
        intercepts = self.weights[0] * scorer.intercepts + self.offsets
        factors = [scorer.encoding.factor(feature, inputs) for feature in range(len(slopes))]
        lines = []
        for code, name in enumerate(self.classes[1:], 1):
            pairs = zip((slopes[:, code] - slopes[:, 0]).tolist(), factors, strict=True)
            terms = [Term(intercepts[code] - intercepts[0]), *(Term(slope, (f,)) for slope, f in pairs)]
            lines.append(equation_text(f"log odds of {target} = {name} against {self.classes[0]}", terms))
        lines.append(f"The probabilities are then moved {self.doubt:.2%} towards the classes' shares.")
        return "\n".join(lines)

    def _tree(self, scorer: Sorting, inputs: Sequence[Input], target: str) -> str:
        probabilities = self.from_scores([scorer.votes])

        def leaf(index: int) -> str:
            ranked = np.argsort(-probabilities[index], kind="stable")[:3]
            listed = ", ".join(f"{self.classes[code]} {probabilities[index, code]:.1%}" for code in ranked)
            return f"{target}: {listed}  ({scorer.tree.runs[index]} runs)"

        return scorer.tree.outline(inputs, leaf)


@stored("linear scores")
@dataclass(frozen=True, eq=False)
class LinearScores(Form):
    """`slopes` is (features, classes)."""

    encoding: Encoding
    slopes: np.ndarray
    intercepts: np.ndarray

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.encoding.apply(x) @ self.slopes + self.intercepts


@stored("sorting")
@dataclass(frozen=True, eq=False)
class Sorting(Form):
    """A decision tree: the value of `tree` is the number of a leaf, whose `votes` are (leaves, classes)."""

    tree: ModelTree
    votes: np.ndarray

    def values(self, x: np.ndarray) -> np.ndarray:
        return self.votes[self.tree.values(x).astype(int)]


@stored("ballot")
@dataclass(frozen=True, eq=False)
class Ballot(Form):
    """Trees that add up scores for the classes.

    With a `table` (entries, classes), a leaf's value is the number of its entry. Without, the trees take
    turns at `outputs` scores.
    """

    forest: ForestForm
    table: np.ndarray | None = None
    outputs: int = 1

    def values(self, x: np.ndarray) -> np.ndarray:
        answers = self.forest.answers(x)
        if self.table is None:
            answers = answers.reshape(len(x), self.forest.trees // self.outputs, self.outputs)
        else:
            answers = self.table.take(answers.astype(int), axis=0)
        return np.ones(answers.shape[1]) @ answers

    def describe(self, inputs: Sequence[Input], target: str) -> str:
        return (
            f"{target} comes from {self.forest.trees} decision trees, up to {self.forest.depth} tests deep."
        )


def as_logits(scores: np.ndarray, cushion: float) -> np.ndarray:
    """(designs, classes). For two classes, one score for the second against the first will do."""
    if cushion:
        return np.log(scores + cushion)
    return scores * np.array([-0.5, 0.5]) if scores.shape[1] == 1 else scores


def softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return odds / odds.sum(axis=axis, keepdims=True)
