from django.conf import settings
from django.db import models

from products.models.parts import Part


class Change(models.Model):
    """One line of a part's change log. Without a user, SLASSY made the change itself."""

    class Subject(models.TextChoices):
        PART = "part"
        RUNS = "runs"
        COLUMNS = "columns"
        LIMITS = "limits"
        RULES = "rules"
        RELEASES = "releases"

    part = models.ForeignKey(Part, models.CASCADE, related_name="changes")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    subject = models.CharField(max_length=10, choices=Subject)
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
