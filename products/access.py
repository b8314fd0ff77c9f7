"""Which parts a user sees. Whatever belongs to a part is looked up through these functions."""

from typing import Any

from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from products.models.parts import Part
from slassy.accounts.permissions import user_of

PART_BY_ID = f"SELECT * FROM {Part._meta.db_table} WHERE id = %s"
LARGEST_ID = 2**63 - 1


def visible_parts(request: HttpRequest | Request) -> QuerySet[Part]:
    user = user_of(request)
    if user.is_admin:
        return Part.objects.all()
    return Part.objects.filter(Q(group=None) | Q(group__in=user.groups.all()))


def get_part(request: HttpRequest | Request, part_id: int) -> Part:
    # This is on the path of every assessment, and building a query takes longer than running it.
    part = next(iter(Part.objects.raw(PART_BY_ID, [min(part_id, LARGEST_ID)])), None)
    if part is None or (part.group_id and not visible_parts(request).filter(pk=part_id).exists()):
        raise Http404(f"There is no part {part_id}.")
    return part


def get_owned[Row: Model](
    request: HttpRequest | Request, rows: QuerySet[Row], part: str = "part", **lookup: Any
) -> Row:
    """One of `rows`, if the user sees the part that the lookup path `part` leads to."""
    return get_object_or_404(rows.filter(**{f"{part}__in": visible_parts(request)}), **lookup)
