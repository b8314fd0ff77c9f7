"""Attaching recordings to runs and removing them; pages and REST both write through here."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet

from knowledge import jobs
from knowledge.models.jobs import UNFINISHED, Job, State
from knowledge.models.signals import Recording, SignalSetup
from knowledge.signals.reading import aligned, derive
from metamodels.inputs import join_unit, split_unit
from metamodels.signals import DEFAULT_KINDS, Recipe
from products.changes import record, runs_changed
from products.errors import InputError
from products.models.changes import Change
from products.models.parts import Parameter, Part
from products.models.studies import Run, Study
from products.originals import sheet_of
from products.reading import Table, read_designs
from products.reading.limits import check_bytes
from products.reading.recordings import find_runs, id_columns, unpack
from slassy.accounts.models import User

ANALYSIS = "signals"
DEFAULTS = asdict(Recipe(rate=1000)) | {"rate": None, "kinds": list(DEFAULT_KINDS)}


def uploaded(files: Iterable[UploadedFile]) -> Iterator[tuple[str, bytes]]:
    for file in files:
        check_bytes(file.size or 0)
        yield file.name or "recording", file.read()


def recordings_of(part: Part) -> QuerySet[Recording]:
    return Recording.objects.filter(run__study__part=part).defer("features")


def last_job(part: Part) -> Job | None:
    return Job.objects.filter(part=part, analysis=ANALYSIS).first()


def settings_of(part: Part) -> dict[str, Any]:
    """Those that are being applied, else those in use, else the last that were tried."""
    job, setup = last_job(part), SignalSetup.objects.filter(part=part).first()
    if setup and setup.labels and not (job and job.unfinished):
        return setup.recipe
    return job.options["settings"] if job else DEFAULTS


@transaction.atomic
def attach(
    study: Study,
    user: User | None,
    files: Iterable[tuple[str, bytes]],
    run: int | None = None,
    decimal: str = "",
    **settings: Any,
) -> Job:
    """Keep the files and have them read. `run` is the number of the one run that a single file is for."""
    study.part.lock()
    runs = dict(study.runs.values_list("number", "id"))
    if not runs:
        raise InputError(f"{study.name} has no runs.", "study")
    # Stored as they are unpacked, to spare memory, and given their runs once all names are known.
    added = {
        Recording.objects.create(
            run_id=min(runs.values()), filename=name, content=content, decimal=decimal
        ).pk: name
        for name, content in unpack(files)
    }
    if run is not None and len(added) > 1:
        raise InputError("A run's number can be given for one file only.", "run")
    numbers = [run] if run is not None else _numbers(study, list(added.values()))
    for (recording, name), number in zip(added.items(), numbers, strict=True):
        if number not in runs:
            raise InputError(f"{name} is for run {number}, which {study.name} does not have.", "run")
        Recording.objects.filter(run=runs[number], impacts=None).exclude(pk__in=list(added)).delete()
        Recording.objects.filter(pk=recording).update(run=runs[number])
    return start_reading(study.part, user, **settings)


def _numbers(study: Study, filenames: list[str]) -> list[int]:
    table = _original(study)
    used = [each for each in study.part.parameters.all() if each.name in study.columns]
    names = [name for each in used for name in (each.name, *each.former_names)]
    positions = find_runs(table.frame, filenames, id_columns(table, names))
    return [position + 1 for position in positions]


def _original(study: Study) -> Table:
    """The study's file, for the columns that were not imported."""
    content = study.upload.read()
    return read_designs(content, [], sheet=sheet_of(study, content), decimal=".")[0]


@transaction.atomic
def start_reading(part: Part, user: User | None, **changes: Any) -> Job:
    """Derive the inputs of the waiting recordings, or of all if the settings change."""
    part.lock()
    settings = settings_of(part) | changes
    settings["trigger"] = settings["trigger"] or None
    Recipe.check(**settings)
    newest = dict(recordings_of(part).values_list("run", "id"))
    target = part.parameters.filter(role=Parameter.Role.TARGET).first()
    if not newest or target is None:
        raise InputError("Attach a recording first.", "files")
    _stop_reading(part)
    chosen = recordings_of(part).filter(pk__in=newest.values())
    if getattr(SignalSetup.objects.filter(part=part).first(), "recipe", None) == settings:
        chosen = chosen.filter(impacts=None)
    ids = list(chosen.values_list("id", flat=True))
    return jobs.start_analysis(
        target, user, ANALYSIS, recordings=ids, settings=settings, revision=str(part.revision)
    )


@transaction.atomic
def remove(part: Part, user: User | None, recordings: QuerySet[Recording]) -> None:
    part.lock()
    job, used = last_job(part), recordings.exclude(impacts=None).count()
    recordings.delete()
    if not recordings_of(part).exclude(impacts=None).exists():
        SignalSetup.objects.filter(part=part).update(labels=[])
    if used:
        announce(part, user, f"Removed the recordings of {used:,} runs.")
    if job and job.unfinished:
        _stop_reading(part)
        if recordings_of(part).exists():
            start_reading(part, user, **job.options["settings"])


def announce(part: Part, user: User | None, text: str) -> None:
    record(part, user, Change.Subject.RUNS, text)
    runs_changed.send(Run, part=part, user=user)


def _stop_reading(part: Part) -> None:
    for job in Job.objects.filter(part=part, analysis=ANALYSIS, state__in=UNFINISHED):
        jobs.end(job, State.CANCELLED)


def numbered(label: str, cut: int) -> str:
    """Another cut gives other values, which an earlier metamodel must not take for its own inputs."""
    name, unit = split_unit(label)
    return label if cut == 1 else join_unit(f"{name} of cut {cut}", unit)


def inputs_from(part: Part, filename: str, content: bytes, decimal: str | None = None) -> dict[str, float]:
    """A new recording's inputs, to be assessed with the rest of a design."""
    setup = SignalSetup.objects.filter(part=part).first()
    if not setup or not setup.labels:
        raise InputError("This part has no inputs from recordings.")
    features = derive(Recipe(**setup.recipe), filename, content, decimal)[0]
    features = aligned(features.rename(lambda label: numbered(label, setup.cut)), setup.labels, filename)
    return {split_unit(label)[0]: value for label, value in features.items()}
