"""Opening stored metamodels. They never change, so each process reads one only once."""

from functools import lru_cache

from django.http import HttpRequest
from rest_framework.request import Request

import metamodels
from knowledge.models.releases import Metamodel
from products.access import get_owned
from products.models.parts import Parameter, Part


def get_metamodel(request: HttpRequest | Request, metamodel_id: int) -> Metamodel:
    return get_owned(
        request, Metamodel.objects.select_related("target__part"), "target__part", pk=metamodel_id
    )


def released(part: Part) -> dict[Parameter, Metamodel]:
    current = Metamodel.objects.filter(release__target__part=part).select_related("target").order_by("target")
    return {metamodel.target: metamodel for metamodel in current}


def release_of(target: Parameter) -> Metamodel | None:
    return Metamodel.objects.filter(release__target=target).first()


def opened(metamodel: Metamodel) -> metamodels.Metamodel:
    return _opened(metamodel.pk, metamodel.digest)


@lru_cache(maxsize=64)
def _opened(metamodel_id: int, digest: str) -> metamodels.Metamodel:
    content = Metamodel.objects.values_list("content", flat=True).get(pk=metamodel_id, digest=digest)
    return metamodels.Metamodel.from_bytes(bytes(content))
