"""Changing a part's runs: excluding them, taking them back, and deleting a study."""

import pandas as pd
from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError

from products.changes import record, runs_changed
from products.errors import InputError
from products.fitting import span_of
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.models.studies import Run, Study, Upload
from products.reading.table import listing
from products.reading.words import tidy
from slassy.accounts.models import User


@transaction.atomic
def exclude_runs(study: Study, runs: QuerySet[Run], user: User | None, reason: str) -> None:
    reason = tidy(reason)
    if not 0 < len(reason) <= 500:
        raise InputError("Say in at most 500 characters why the run is left out.", "reason")
    study.part.lock()
    runs = runs.filter(exclusion="")
    which = _name(study, runs)
    if runs.update(exclusion=reason):
        _announce(study.part, user, f"Excluded {which}: {reason}")


@transaction.atomic
def take_back_runs(study: Study, runs: QuerySet[Run], user: User | None) -> None:
    study.part.lock()
    runs = runs.exclude(exclusion="")
    which = _name(study, runs)
    if not study.runs.filter(exclusion="").exists():
        twins = study.part.studies.filter(digest=study.digest, runs__exclusion="").distinct()
        targets = set(study.part.parameters.filter(role="target").values_list("name", flat=True))
        if twin := next((t for t in twins if targets & set(t.columns) & set(study.columns)), None):
            raise InputError(f"The same file was imported again as {twin.name}. Exclude that study first.")
    if runs.update(exclusion=""):
        _announce(study.part, user, f"Took back {which}.")


@transaction.atomic
def keep_suspects(run: Run, user: User | None) -> None:
    """Accept the results of a run that were taken for a mark of failure."""
    study = run.study
    study.part.lock()
    run.refresh_from_db()
    study.refresh_from_db()
    if not run.withheld:
        return
    for name, value in run.withheld.items():
        run.values[study.columns.index(name)] = value
        study.spans[name] = span_of(pd.Series([value, *study.spans[name]]))
    kept = listing(f"{name} = {value:g}" for name, value in run.withheld.items())
    run.failed, run.remark, run.withheld = False, "", {}
    run.save()
    study.save(update_fields=["spans"])
    _announce(study.part, user, f"Kept {kept} in run {run.number} of {study.name} as a real result.")


@transaction.atomic
def delete_study(study: Study, user: User | None) -> None:
    part = study.part
    part.lock()
    try:
        study.delete()
    except ProtectedError, RestrictedError:
        raise InputError(
            f"Learning has used {study.name}, so it is kept as evidence. Exclude all its runs instead."
        ) from None
    Upload.objects.filter(pk=study.upload_id).delete()
    still_used = {name for other in part.studies.all() for name in (*other.columns, *other.conditions)}
    unused = {*study.columns, *study.conditions} - still_used
    for parameter in Parameter.objects.filter(part=part, name__in=unused):
        if not _is_referred_to(parameter):
            parameter.delete()
    _announce(part, user, f"Deleted the study {study.name}.")


def _is_referred_to(parameter: Parameter) -> bool:
    """Whether a limit, a metamodel or the like would go with the parameter."""
    return any(
        link.related_model._base_manager.filter(**{link.field.name: parameter}).exists()
        for link in Parameter._meta.related_objects
    )


def _name(study: Study, runs: QuerySet[Run]) -> str:
    numbers = list(runs.values_list("number", flat=True)[:2])
    return (
        f"run {numbers[0]} of {study.name}" if len(numbers) == 1 else f"{runs.count():,} runs of {study.name}"
    )


def _announce(part: Part, user: User | None, text: str) -> None:
    record(part, user, Change.Subject.RUNS, text)
    runs_changed.send(Study, part=part, user=user, study=None)
