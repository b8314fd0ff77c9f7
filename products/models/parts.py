from uuid import uuid4

from django.contrib.auth.models import Group
from django.db import models
from django.urls import reverse
from django.utils.text import capfirst


class Process(models.Model):
    name = models.CharField(max_length=200, unique=True)


class ToolConcept(models.Model):
    name = models.CharField(max_length=200, unique=True)


class Material(models.Model):
    name = models.CharField(max_length=200, unique=True)


class Part(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=5000)
    process = models.ForeignKey(Process, models.PROTECT, null=True, blank=True)
    tool_concept = models.ForeignKey(ToolConcept, models.PROTECT, null=True, blank=True)
    material = models.ForeignKey(Material, models.PROTECT, null=True, blank=True)
    # Kept here, since a material is shared with parts that this one's engineers may not change.
    density = models.FloatField(null=True, blank=True, help_text="kg/m³")
    group = models.ForeignKey(
        Group, models.PROTECT, null=True, blank=True, help_text="Only this group and admins see the part."
    )
    readable_only = models.BooleanField(
        default=False, help_text="Learn only metamodels that read as an equation, a tree or rules."
    )
    needs_approval = models.BooleanField(
        default=False, help_text="A new metamodel answers only once an engineer has released it."
    )
    synthetic = models.BooleanField(default=False, help_text="The runs come from formulas, not from physics.")
    created = models.DateTimeField(auto_now_add=True)
    # Processes cache what they know of a part under this value; see `touch`.
    revision = models.UUIDField(default=uuid4, editable=False)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.CheckConstraint(condition=models.Q(density__gt=0), name="positive_density")]

    def get_absolute_url(self) -> str:
        return reverse("part", args=[self.pk])

    def touch(self) -> None:
        """Call in the transaction that changes anything an assessment depends on. It locks the part."""
        self.revision = uuid4()
        Part.objects.filter(pk=self.pk).update(revision=self.revision)

    def lock(self) -> None:
        """Make other transactions that change this part wait for the current one."""
        Part.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk").first()


class Feature(models.Model):
    part = models.ForeignKey(Part, models.CASCADE, related_name="features")
    kind = models.CharField(max_length=30)
    variant = models.PositiveSmallIntegerField(default=0)
    primary = models.BooleanField()
    dimensions = models.JSONField(default=dict, help_text="By name, where they differ from the defaults.")

    class Meta:
        ordering = ["-primary", "id"]
        constraints = [
            models.UniqueConstraint(fields=["part"], condition=models.Q(primary=True), name="one_primary"),
            models.UniqueConstraint(fields=["part", "kind", "variant"], name="distinct_features"),
        ]


def title_of(name: str, meaning: str) -> str:
    return capfirst(meaning) or name


class InUse(models.Manager["Parameter"]):
    def get_queryset(self) -> models.QuerySet[Parameter]:
        return super().get_queryset().exclude(role=Parameter.Role.IGNORED)


class Parameter(models.Model):
    """One that a correction has made ignored keeps its values and history, but `part.parameters` lacks it."""

    class Role(models.TextChoices):
        INPUT = "input"
        TARGET = "target"
        IGNORED = "ignored"

    class Kind(models.TextChoices):
        NUMBER = "number"
        CATEGORY = "category"

    class Owner(models.TextChoices):
        FEATURE = "feature"
        MATERIAL = "material"
        PROCESS = "process"
        TOOL = "tool"

    part = models.ForeignKey(Part, models.CASCADE, related_name="parameters")
    name = models.CharField(max_length=200)
    unit = models.CharField(max_length=50, blank=True)
    meaning = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=10, choices=Role)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NUMBER)
    belongs_to = models.CharField(max_length=10, choices=Owner, default=Owner.PROCESS)
    feature = models.ForeignKey(Feature, models.SET_NULL, null=True, blank=True, related_name="parameters")
    former_names = models.JSONField(default=list, help_text="Files and saved designs may still use them.")
    former_units = models.JSONField(default=list, help_text="Those that were corrected as wrong.")

    objects = models.Manager["Parameter"]()
    in_use = InUse()

    class Meta:
        ordering = ["id"]
        default_manager_name = "in_use"
        constraints = [models.UniqueConstraint(fields=["part", "name"], name="distinct_parameters")]

    @property
    def title(self) -> str:
        return title_of(self.name, self.meaning)

    @property
    def label(self) -> str:
        return f"{self.name} [{self.unit}]" if self.unit else self.name
