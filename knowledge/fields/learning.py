"""A field is learnt in the same training as its maximum, so the two are released and rolled back together."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import transaction

import metamodels
from knowledge.models.fields import LocalMetamodel, RunField
from knowledge.models.jobs import Snapshot, Training
from knowledge.snapshots import Runs
from metamodels.fields.field import PIECE_PREFIX, Field

if TYPE_CHECKING:
    from metamodels.fields.problem import FieldProblem
    from metamodels.problem import Done


def with_field(training: Training, runs: Runs, problem: metamodels.Problem) -> metamodels.Problem | WithField:
    has_field = RunField.objects.filter(field__maximum=training.target_id).exists()
    return WithField(training, runs, problem) if has_field else problem


@dataclass
class WithField:
    """A target's problem, with the pieces of its field added."""

    training: Training
    runs: Runs
    maximum: metamodels.Problem
    reason: str = ""  # why the field cannot be learnt; its maximum still may be

    @cached_property
    def field(self) -> FieldProblem | None:
        from metamodels.fields.problem import FieldProblem

        solved = set(self.runs.target.dropna().index)
        stored = RunField.objects.filter(field__maximum=self.training.target_id).order_by("run")
        rows = stored.values_list("run", "content").iterator(10)
        fields = {run: Field.from_bytes(bytes(content)) for run, content in rows if run in solved}
        try:
            return FieldProblem.prepare(
                self.runs.inputs.loc[list(fields)], [*fields.values()], self.training.job.seed
            )
        except metamodels.DataError as error:
            self.reason = str(error)
            return None

    def next_pieces(self, done: Done) -> list[str]:
        return (self.field.next_pieces(done) if self.field else []) + self.maximum.next_pieces(
            _WithoutField(done)
        )

    def run(self, piece: str, done: Done) -> metamodels.Outcome:
        if not piece.startswith(PIECE_PREFIX):
            return self.maximum.run(piece, _WithoutField(done))
        return self.field.run(piece, done) if self.field else metamodels.Outcome.failure(self.reason)

    def progress(self, done_keys: Collection[str]) -> float:
        own = _keys_of_maximum(done_keys)
        shares = [(self.maximum.estimated_seconds, self.maximum.progress(own))]
        if self.field:
            shares.append((self.field.estimated_seconds, self.field.progress(set(done_keys) - set(own))))
        return sum(seconds * share for seconds, share in shares) / sum(seconds for seconds, _ in shares)

    def conclude(self, done: Done) -> metamodels.Metamodel:
        """The field is stored with the snapshot, and so goes with it if the job is cancelled."""
        model = self.maximum.conclude(_WithoutField(done))
        learnt: dict[str, object]
        try:
            if not self.field:
                raise metamodels.DataError(self.reason)
            local = self.field.conclude(done)
            content = local.to_bytes()
            learnt = {
                "content": content,
                "digest": hashlib.sha256(content).hexdigest(),
                "report": local.report,
            }
        except metamodels.DataError as error:
            learnt = {"problem": str(error)}
        with transaction.atomic():
            self.training.job.part.lock()
            if snapshot := Snapshot.objects.only("pk").filter(training=self.training).first():
                LocalMetamodel.objects.update_or_create(snapshot=snapshot, defaults=learnt)
        return model


def _keys_of_maximum(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if not key.startswith(PIECE_PREFIX)]


class _WithoutField(Mapping[str, "metamodels.Outcome"]):
    """The outcomes without the field's, still read only when needed."""

    def __init__(self, done: Done) -> None:
        self._done, self._keys = done, _keys_of_maximum(done)

    def __getitem__(self, key: str) -> metamodels.Outcome:
        return self._done[key]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
