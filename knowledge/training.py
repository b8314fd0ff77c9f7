"""What a worker does with a piece: plan a training's next stage, run a learner, or store the result."""

import logging
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import Error, transaction
from django.db.models import F
from django.db.models.functions import Greatest

import metamodels
from knowledge import pieces, releases, snapshots, track_record
from knowledge.analyses import running
from knowledge.fields.learning import WithField, with_field
from knowledge.jobs import end
from knowledge.models.jobs import UNFINISHED, Job, Piece, Snapshot, State, Training
from knowledge.models.releases import Score
from knowledge.pieces import Write
from products.models.parts import Part
from products.models.studies import Study

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3


def work_until_idle() -> None:
    while True:
        pieces.requeue_lost()
        piece = pieces.claim()
        if piece is None:
            return
        started = time.monotonic()
        with pieces.heartbeat(piece):
            write = _compute(piece)
            _commit(piece, write, time.monotonic() - started)


def _compute(piece: Piece) -> Write:
    if piece.attempts > MOST_ATTEMPTS:
        return _give_up(piece, f"It stopped its worker {MOST_ATTEMPTS} times, perhaps for lack of memory.")
    try:
        if piece.training.job.analysis:
            return running.compute(piece)
        return _plan(piece) if piece.key == Piece.PLAN else _run(piece)
    except metamodels.DataError as error:
        return _give_up(piece, str(error))
    except Error:
        raise  # the database is away; the piece is found again by its missing heartbeat
    except Exception as error:
        if not isinstance(error, ObjectDoesNotExist):  # which a cancelled job's rows no longer do
            logger.exception("Piece %s of training %s crashed", piece.key, piece.training_id)
        return _give_up(
            piece, f"It broke with an internal error ({type(error).__name__}); see the server's log."
        )


@transaction.atomic
def _commit(piece: Piece, write: Write, seconds: float) -> None:
    job = piece.training.job
    Part(pk=job.part_id).lock()
    if not pieces.finish(piece):
        return
    write()
    Job.objects.filter(pk=job.pk).update(spent=F("spent") + seconds)
    if not Piece.objects.filter(training__job=job, state__in=UNFINISHED).exists():
        end(job, State.DONE if job.trainings.filter(problem="").exists() else State.FAILED)


def _plan(piece: Piece) -> Write:
    training = piece.training
    if piece.step == 0:
        studies = snapshots.studies_of(training.target)
        runs = snapshots.current_runs(training.target, studies)
        scores = track_record.score(training.target, runs)
        return partial(_begin, piece, snapshots.pack(runs), studies, scores)
    problem, done = _problem(training), Outcomes(piece)
    if keys := problem.next_pieces(done):
        return partial(pieces.enqueue, piece, keys)
    return partial(_finish, training, releases.prepare(training, problem.conclude(done)))


def _run(piece: Piece) -> Write:
    problem = _problem(piece.training)
    outcome = problem.run(piece.key, Outcomes(piece))

    def write() -> None:
        _store(piece, outcome)
        done = piece.training.pieces.filter(state=State.DONE).exclude(key=Piece.PLAN)
        progress = min(problem.progress(list(done.values_list("key", flat=True))), 0.99)
        Training.objects.filter(pk=piece.training_id).update(progress=Greatest("progress", progress))

    return write


def _give_up(piece: Piece, reason: str) -> Write:
    """A learner's piece fails that learner, whose other pieces are not tried; any other fails the target."""
    unfinished = piece.training.pieces.filter(state__in=UNFINISHED)

    def fail_target() -> None:
        Training.objects.filter(pk=piece.training_id).update(problem=reason, progress=1)
        unfinished.delete()

    def fail_learner() -> None:
        failure, learner = metamodels.Outcome.failure(reason), piece.key.partition("/")[0]
        _store(piece, failure)
        unfinished.filter(key__startswith=f"{learner}/").update(state=State.DONE, outcome=failure.to_bytes())

    return fail_target if piece.key == Piece.PLAN or piece.training.job.analysis else fail_learner


def _begin(piece: Piece, table: bytes, studies: list[Study], scores: list[Score]) -> None:
    track_record.keep(scores)
    Snapshot.objects.create(training=piece.training, table=table).studies.set(studies)
    pieces.enqueue(piece, [])


def _store(piece: Piece, outcome: metamodels.Outcome) -> None:
    Piece.objects.filter(pk=piece.pk).update(outcome=outcome.to_bytes())


def _finish(training: Training, candidate: releases.Candidate) -> None:
    releases.decide(training, candidate)
    Training.objects.filter(pk=training.pk).update(progress=1)


def _problem(training: Training) -> metamodels.Problem | WithField:
    return _prepared(training, training.job.created)


@lru_cache(maxsize=2)
def _prepared(training: Training, created: object) -> metamodels.Problem | WithField:
    """`created` tells apart trainings that have the same id, as after a restore."""
    runs, job = snapshots.runs_of(training), training.job
    asked: dict[str, Any] = {"protocol": job.protocol, "seed": job.seed, "readable_only": job.readable_only}
    problem = metamodels.Problem.prepare(runs.inputs, runs.target, **asked, **runs.options)
    return with_field(training, runs, problem)


class Outcomes(Mapping[str, "metamodels.Outcome"]):
    """The outcomes of the steps before a piece, each read from the database when first needed."""

    def __init__(self, piece: Piece) -> None:
        earlier = piece.training.pieces.filter(step__lt=piece.step).exclude(key=Piece.PLAN).order_by("id")
        self._ids = dict(earlier.values_list("key", "id"))
        self._read: dict[str, metamodels.Outcome] = {}

    def __getitem__(self, key: str) -> metamodels.Outcome:
        if key not in self._read:
            stored = Piece.objects.values_list("outcome", flat=True).get(pk=self._ids[key])
            self._read[key] = metamodels.Outcome.from_bytes(bytes(stored or b""))
        return self._read[key]

    def __contains__(self, key: object) -> bool:
        return key in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
