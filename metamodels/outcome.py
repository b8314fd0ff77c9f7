"""What one piece of a learning job returns."""

from dataclasses import dataclass, field

import numpy as np

from metamodels.forms.base import Form
from metamodels.storage import pack, stored, unpack


@stored("trial")
@dataclass(frozen=True, eq=False)
class Trial:
    """One learner on one split.

    `predicted` and `deviations` are for the split's test runs, `held_out` for its training
    runs. The last split, which trains on all runs, keeps its form; the others keep only a power law.
    """

    predicted: np.ndarray
    deviations: np.ndarray | None
    held_out: np.ndarray | None = None
    form: Form | None = None
    setting: dict = field(default_factory=dict)


@stored("outcome")
@dataclass(frozen=True, eq=False)
class Outcome:
    """The trials by split number, or the reason why the learner could not be fitted."""

    trials: dict[int, Trial]
    reason: str | None = None

    @classmethod
    def failure(cls, reason: str) -> Outcome:
        return cls({}, reason)

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Outcome:
        return unpack(data, cls)
