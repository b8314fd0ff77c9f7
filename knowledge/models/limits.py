"""Limits on targets, and rules on parameters."""

from django.db import models
from django.db.models import F, Q

from products.models.parts import Parameter, Part


class Severity(models.TextChoices):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Limit(models.Model):
    target = models.OneToOneField(Parameter, models.CASCADE, related_name="limit")
    category = models.CharField(
        max_length=200, blank=True, help_text="The class whose probability it bounds."
    )
    lower = models.FloatField(null=True, blank=True)
    upper = models.FloatField(null=True, blank=True)
    advice = models.CharField(max_length=500, blank=True)
    confirmed = models.JSONField(default=list, help_text="The bounds that were given with their unit.")

    class Meta:
        ordering = ["target_id"]
        constraints = [
            models.CheckConstraint(condition=~Q(lower=None, upper=None), name="limit_has_a_bound"),
            models.CheckConstraint(condition=Q(lower__lt=F("upper")), name="limit_leaves_room"),
        ]

    @property
    def unit(self) -> str:
        return "" if self.category else self.target.unit


class Rule(models.Model):
    part = models.ForeignKey(Part, models.CASCADE, related_name="rules")
    formula = models.CharField(max_length=500, help_text="What must hold, such as `X_T0_R1 <= X_T0_W0 / 2`.")
    severity = models.CharField(max_length=10, choices=Severity, default=Severity.ERROR)
    advice = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["id"]


class Derived(models.Model):
    """A named formula, shown with each assessment. Rules and later derived quantities can use it."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="derived")
    name = models.CharField(max_length=100)
    formula = models.CharField(max_length=500)
    unit = models.CharField(max_length=50, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["part", "name"], name="distinct_derived")]
