"""Storing a new metamodel, and deciding which one answers for its target."""

import hashlib
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Max, OuterRef, Q, QuerySet, Subquery

import metamodels
from knowledge import store, succession
from knowledge.models.jobs import Training
from knowledge.models.releases import Metamodel, Release
from products.changes import record
from products.errors import InputError
from products.models.changes import Change
from products.models.parts import Part
from slassy.accounts.models import User


@dataclass(frozen=True)
class Candidate:
    model: metamodels.Metamodel
    content: bytes
    rival: Metamodel | None
    judgement: succession.Judgement


def prepare(training: Training, model: metamodels.Metamodel) -> Candidate:
    """The slow half of `decide`, which needs no lock."""
    rival = store.release_of(training.target)
    return Candidate(model, model.to_bytes(), rival, succession.judge(training, model, rival))


def decide(training: Training, candidate: Candidate) -> None:
    target = training.target
    if candidate.rival != store.release_of(target):  # an engineer rolled back just now
        candidate = prepare(training, candidate.model)
    approval = Part.objects.filter(pk=target.part_id, needs_approval=True).exists()
    last = target.metamodels.aggregate(version=Max("version"))["version"] or 0
    metamodel = Metamodel.objects.create(
        target=target,
        version=last + 1,
        training=training,
        content=candidate.content,
        digest=hashlib.sha256(candidate.content).hexdigest(),
        report=candidate.model.report,
        decision=("The part demands approval. " if approval else "") + candidate.judgement.reason,
    )
    if candidate.judgement.fit and not approval:
        _log(metamodel, None, "Released", metamodel.decision)
        Release.objects.update_or_create(target=target, defaults={"metamodel": metamodel})
    else:
        _log(metamodel, None, "Held back", metamodel.decision)


@transaction.atomic
def release(metamodel: Metamodel, user: User | None) -> None:
    """Make a version answer, be it newer or older. Releasing the current one again declines a waiting one."""
    target = metamodel.target
    target.part.lock()
    metamodel.refresh_from_db(fields=["withdrawn"])
    refuse_if_withdrawn(metamodel)
    current = store.release_of(target)
    if current == metamodel and not waiting(target.part).filter(target=target).exists():
        return
    older = current is not None and metamodel.version < current.version
    _log(metamodel, user, "Kept" if current == metamodel else "Rolled back to" if older else "Released")
    Release.objects.update_or_create(target=target, defaults={"metamodel": metamodel})


def withdraw(outdated: QuerySet[Metamodel], reason: str) -> None:
    """They stop answering for good, and stay only as the record of what earlier assessments rested on."""
    Release.objects.filter(metamodel__in=outdated).delete()
    outdated.filter(withdrawn="").update(withdrawn=reason)


def refuse_if_withdrawn(metamodel: Metamodel) -> None:
    if metamodel.withdrawn:
        raise InputError(
            f"Version {metamodel.version} for {metamodel.target.name} is withdrawn, since it was learnt "
            f"before this change. {metamodel.withdrawn}"
        )


def waiting(part: Part) -> QuerySet[Metamodel]:
    """Each target's newest version, if it was held back and no engineer has decided since."""
    newest = Metamodel.objects.filter(target=OuterRef("target")).order_by("-version").values("pk")[:1]
    undecided = Q(target__release=None) | Q(created__gt=F("target__release__since"))
    unreleased = Metamodel.objects.filter(target__part=part, release=None, withdrawn="")
    return unreleased.filter(undecided, pk=Subquery(newest))


def _log(metamodel: Metamodel, user: User | None, verb: str, reason: str = "") -> None:
    text = f"{verb} version {metamodel.version} for {metamodel.target.name}. {reason}"
    record(metamodel.target.part, user, Change.Subject.RELEASES, text.strip())
