from django.conf import settings
from django.db import models
from django.urls import reverse

from products.models.parts import Parameter, Part
from products.models.studies import Study


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = [State.QUEUED, State.RUNNING]


class Protocol(models.TextChoices):
    AUTO = "auto"
    PAPER = "paper"


class LearningJobs(models.Manager["Job"]):
    def get_queryset(self) -> models.QuerySet[Job]:
        return super().get_queryset().filter(analysis="")


class Job(models.Model):
    """One request to learn a part's targets, or to analyse one. `part.jobs` holds only the former."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="jobs")
    protocol = models.CharField(max_length=10, choices=Protocol, default=Protocol.AUTO)
    seed = models.PositiveIntegerField(default=0)
    readable_only = models.BooleanField(default=False)
    automatic = models.BooleanField(default=False, help_text="Started because the part's runs changed.")
    analysis = models.CharField(max_length=50, blank=True, help_text="Empty for learning.")
    options = models.JSONField(default=dict, help_text="What the analysis was asked.")
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    spent = models.FloatField(default=0, help_text="Seconds that workers have given it.")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    objects = models.Manager["Job"]()
    learning = LearningJobs()

    class Meta:
        ordering = ["-id"]
        default_manager_name = "learning"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def progress(self) -> float:
        return self.trainings.aggregate(mean=models.Avg("progress"))["mean"] or 0.0


class Training(models.Model):
    """A job's work on one target."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="trainings")
    target = models.ForeignKey(Parameter, models.RESTRICT, related_name="trainings")
    progress = models.FloatField(default=0)
    problem = models.TextField(blank=True, help_text="Why nothing could be learnt.")
    result = models.JSONField(null=True, help_text="An analysis's answer.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["job", "target"], name="one_training_a_target")]


class Snapshot(models.Model):
    """The exact runs that a training learns from, whatever happens to the part meanwhile."""

    training = models.OneToOneField(Training, models.CASCADE, primary_key=True)
    studies = models.ManyToManyField(Study, through="Evidence")
    table = models.BinaryField()


class Evidence(models.Model):
    """Keeps a study from being deleted while something rests on it."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE)
    study = models.ForeignKey(Study, models.RESTRICT)


class Piece(models.Model):
    """The unit of work. It can start once its training's earlier steps are done."""

    PLAN = "plan"

    training = models.ForeignKey(Training, models.CASCADE, related_name="pieces")
    step = models.PositiveIntegerField()
    key = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    heartbeat = models.DateTimeField(null=True)
    outcome = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["training", "step", "key"], name="distinct_pieces")]
