from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import generics, serializers

from knowledge import limits
from knowledge.api.shapes import WithClass, class_field
from knowledge.models.limits import Derived, Limit, Rule
from products.api.base import PartView
from products.api.fields import ValueField
from slassy.accounts.permissions import user_of
from slassy.strict import Strict

WITHOUT_PUT = ["get", "patch", "delete", "head", "options"]


class LimitSerializer(Strict, WithClass):
    id = serializers.IntegerField(read_only=True)
    target = serializers.CharField(source="target.name", max_length=300)
    category = class_field(source="category")
    unit = serializers.CharField(read_only=True, allow_blank=True)
    lower = ValueField(required=False, allow_null=True)
    upper = ValueField(required=False, allow_null=True)
    advice = serializers.CharField(max_length=500, required=False, allow_blank=True)
    warnings = serializers.SerializerMethodField(
        help_text="For each bound that was given without a unit and lies far from all results."
    )

    def get_warnings(self, limit: Limit) -> list[str]:
        return [stray.message for stray in limits.strays_of(limit) if not stray.confirmed]


class RuleSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Rule
        exclude = ["part"]


class DerivedSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Derived
        exclude = ["part"]


def changed(row: Any, serializer: serializers.BaseSerializer) -> Any:
    for field, value in serializer.validated_data.items():
        setattr(row, field, value)
    serializer.instance = row
    return row


class LimitsView(PartView):
    serializer_class = LimitSerializer

    def get_queryset(self) -> QuerySet[Limit]:
        return Limit.objects.filter(target__part=self.part).select_related("target")


class Limits(LimitsView, generics.ListCreateAPIView):
    """The limits on the part's targets. A new limit replaces both bounds of the target's earlier one.

    On a target with classes it bounds the probability of one, as in `"upper": "5%"`. Of yes and no, of 1 and
    0, or of above and below a cut, the `class` is the first unless it is named.
    """

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        values = serializer.validated_data | {"target": serializer.validated_data["target"]["name"]}
        serializer.instance = limits.set_limit(self.part, user_of(self.request), **values)


class OneLimit(LimitsView, generics.RetrieveDestroyAPIView):
    """A limit."""

    def perform_destroy(self, limit: Limit) -> None:
        limits.remove_limit(limit, user_of(self.request))


class RulesView(PartView):
    serializer_class = RuleSerializer

    def get_queryset(self) -> QuerySet[Rule]:
        return self.part.rules.all()

    def perform_update(self, serializer: serializers.BaseSerializer) -> None:
        limits.save_rule(
            changed(serializer.instance or Rule(part=self.part), serializer), user_of(self.request)
        )

    perform_create = perform_update

    def perform_destroy(self, rule: Rule) -> None:
        limits.remove_rule(rule, user_of(self.request))


class Rules(RulesView, generics.ListCreateAPIView):
    """Formulas that a design must satisfy. A broken rule of severity `error` fails it."""


class OneRule(RulesView, generics.RetrieveUpdateDestroyAPIView):
    """A rule."""

    http_method_names = WITHOUT_PUT


class DerivedView(PartView):
    serializer_class = DerivedSerializer

    def get_queryset(self) -> QuerySet[Derived]:
        return self.part.derived.all()

    def perform_update(self, serializer: serializers.BaseSerializer) -> None:
        derived = changed(serializer.instance or Derived(part=self.part), serializer)
        limits.save_derived(derived, user_of(self.request))

    perform_create = perform_update

    def perform_destroy(self, derived: Derived) -> None:
        limits.remove_derived(derived, user_of(self.request))


class AllDerived(DerivedView, generics.ListCreateAPIView):
    """Named formulas on the inputs. Assessments show them, and rules can use them."""


class OneDerived(DerivedView, generics.RetrieveUpdateDestroyAPIView):
    """A derived quantity. It cannot be renamed or deleted while another formula uses it."""

    http_method_names = WITHOUT_PUT


urlpatterns = [
    path("parts/<int:part_id>/limits/", Limits.as_view()),
    path("parts/<int:part_id>/limits/<int:pk>/", OneLimit.as_view()),
    path("parts/<int:part_id>/rules/", Rules.as_view()),
    path("parts/<int:part_id>/rules/<int:pk>/", OneRule.as_view()),
    path("parts/<int:part_id>/derived/", AllDerived.as_view()),
    path("parts/<int:part_id>/derived/<int:pk>/", OneDerived.as_view()),
]
