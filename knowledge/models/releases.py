from django.db import models
from django.urls import reverse

from knowledge.models.jobs import Training
from products.models.parts import Parameter
from products.models.studies import Study


class WithoutContent(models.Manager["Metamodel"]):
    def get_queryset(self) -> models.QuerySet[Metamodel]:
        return super().get_queryset().defer("content")


class Metamodel(models.Model):
    """The immutable result of a training; `knowledge.store.opened` gives the model itself."""

    target = models.ForeignKey(Parameter, models.CASCADE, related_name="metamodels")
    version = models.PositiveIntegerField()
    training = models.OneToOneField(Training, models.RESTRICT)
    content = models.BinaryField()
    digest = models.CharField(max_length=64)
    report = models.JSONField()
    decision = models.TextField(blank=True, help_text="Why it was or was not released when it was learnt.")
    withdrawn = models.TextField(
        blank=True, help_text="The correction after which it must never answer again."
    )
    created = models.DateTimeField(auto_now_add=True)

    objects = WithoutContent()

    class Meta:
        ordering = ["-id"]
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["target", "version"], name="distinct_versions")]

    def get_absolute_url(self) -> str:
        return reverse("metamodel", args=[self.pk])

    @property
    def released(self) -> bool:
        return hasattr(self, "release")


class Release(models.Model):
    """The metamodel that now answers for a target."""

    target = models.OneToOneField(Parameter, models.CASCADE, related_name="release")
    metamodel = models.OneToOneField(Metamodel, models.RESTRICT, related_name="release")
    since = models.DateTimeField(auto_now=True)


class Score(models.Model):
    """How a released metamodel did on a study's runs that it had not learnt from."""

    metamodel = models.ForeignKey(Metamodel, models.CASCADE, related_name="scores")
    study = models.ForeignKey(Study, models.CASCADE, related_name="scores")
    runs = models.PositiveIntegerField()
    outside = models.PositiveIntegerField(help_text="How many of the runs lay outside its studied domain.")
    rmse = models.FloatField(help_text="For classes, of the probability of the report's `focus`.")
    mean_error = models.FloatField(help_text="Predicted minus actual, on average.")
    coverage = models.FloatField(null=True, help_text="For a number: the share within its 90% intervals.")
    accuracy = models.FloatField(null=True, help_text="For classes: the share that had the likeliest one.")
    log_loss = models.FloatField(null=True, help_text="For classes.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["study_id"]
        constraints = [models.UniqueConstraint(fields=["metamodel", "study"], name="one_score_a_study")]
