import json
from collections.abc import Iterator
from typing import Any

import orjson
from django.conf import settings
from django.db import models, transaction

from products.models.parts import Part

CHUNK_BYTES = 4 * 2**20


class Upload(models.Model):
    """A study's original file, in chunks: a database driver copies a single value several times."""

    filename = models.CharField(max_length=255)
    size = models.PositiveIntegerField()

    @classmethod
    @transaction.atomic
    def store(cls, filename: str, content: bytes) -> Upload:
        upload = cls.objects.create(filename=filename[-255:], size=len(content))
        for start in range(0, len(content), CHUNK_BYTES):
            upload.chunks.create(content=content[start : start + CHUNK_BYTES])
        return upload

    def stream(self) -> Iterator[bytes]:
        for chunk in list(self.chunks.order_by("id").values_list("id", flat=True)):
            yield bytes(Chunk.objects.get(pk=chunk).content)

    def read(self) -> bytes:
        return b"".join(self.stream())


class Chunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    content = models.BinaryField()


class Draft(models.Model):
    """A file that waits in the preview. It is no part of the part's knowledge, and expires."""

    part = models.ForeignKey(Part, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    upload = models.OneToOneField(Upload, models.CASCADE)
    created = models.DateTimeField(auto_now_add=True)


class Study(models.Model):
    class Source(models.TextChoices):
        SIMULATION = "simulation"
        EXPERIMENT = "experiment"

    part = models.ForeignKey(Part, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=255)
    source = models.CharField(max_length=10, choices=Source, default=Source.SIMULATION)
    upload = models.OneToOneField(Upload, models.PROTECT)
    digest = models.CharField(max_length=64, help_text="Of the file and the sheet.")
    decimal = models.CharField(max_length=1, blank=True, help_text="The mark that the file was said to have.")
    columns = models.JSONField(help_text="The parameters that each run's values stand for, in order.")
    ignored = models.JSONField(default=list, help_text="The file's other columns.")
    spans = models.JSONField(
        default=dict, help_text="For each column its lowest and highest value, or all its categories."
    )
    conditions = models.JSONField(
        default=dict, help_text="The inputs held fixed, by name, in the part's units; null where not known."
    )
    notes = models.JSONField(default=list)
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class QuickEncoder(json.JSONEncoder):
    """The standard library spends a third of a large import on spelling numbers. NaN becomes null."""

    def encode(self, o: Any) -> str:
        return orjson.dumps(
            o, default=lambda array: array.tolist(), option=orjson.OPT_SERIALIZE_NUMPY
        ).decode()


class QuickDecoder(json.JSONDecoder):
    def decode(self, s: str, *_: Any) -> Any:
        return orjson.loads(s)


class Run(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField(help_text="Its place among the runs of the file, from 1.")
    failed = models.BooleanField(default=False)
    remark = models.CharField(max_length=200, blank=True, help_text="How the file marks the failure.")
    exclusion = models.CharField(max_length=500, blank=True, help_text="Why the run is left out of learning.")
    withheld = models.JSONField(default=dict, help_text="Results that are suspected to stand for a failure.")
    values = models.JSONField(
        encoder=QuickEncoder,
        decoder=QuickDecoder,
        help_text="One for each of the study's columns, in the part's units.",
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="distinct_runs")]
        # Counting runs by state then never has to read their values.
        indexes = [models.Index(fields=["study", "exclusion", "failed"], name="runs_by_state")]

    @property
    def state(self) -> str:
        return "excluded" if self.exclusion else "failed" if self.failed else "used"

    @property
    def named_values(self) -> dict[str, float | str | None]:
        return self.study.conditions | dict(zip(self.study.columns, self.values, strict=True))
