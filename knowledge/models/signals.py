from django.db import models

from products.models.parts import Part
from products.models.studies import Run


class SignalSetup(models.Model):
    """How all of a part's recordings became inputs."""

    part = models.OneToOneField(Part, models.CASCADE, related_name="signal_setup")
    recipe = models.JSONField(help_text="The fields of `metamodels.signals.Recipe`.")
    cut = models.PositiveIntegerField(
        default=1, help_text="Counts the recipes that changed the inputs' values."
    )
    labels = models.JSONField(help_text="The inputs' names and units, in the order of each `features`.")


class WithoutFile(models.Manager["Recording"]):
    def get_queryset(self) -> models.QuerySet[Recording]:
        return super().get_queryset().defer("content")


class Recording(models.Model):
    """A run's newest recording waits until a worker has read it, and only then replaces the earlier one."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="recordings")
    filename = models.CharField(max_length=255)
    content = models.BinaryField()
    decimal = models.CharField(max_length=1, blank=True)
    impacts = models.PositiveIntegerField(null=True, help_text="Null while it waits.")
    features = models.BinaryField(null=True, help_text="Little-endian doubles.")
    created = models.DateTimeField(auto_now_add=True)

    objects = WithoutFile()

    class Meta:
        ordering = ["run_id", "id"]
        base_manager_name = "objects"
