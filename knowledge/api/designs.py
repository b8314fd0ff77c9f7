from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge import designs
from knowledge.api.shapes import AssessmentSerializer, DesignField, names_field, verdict_field
from knowledge.models.designs import Design
from products.api.base import PartView
from slassy.accounts.permissions import Effect, user_of
from slassy.strict import Strict


class SavedDesignSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    part = serializers.IntegerField(source="part_id", read_only=True)
    name = serializers.CharField(max_length=200)
    note = serializers.CharField(max_length=2000, allow_blank=True, default="")
    design = DesignField(source="record.design")
    owner = serializers.CharField(source="owner.username", read_only=True)
    created = serializers.DateTimeField(read_only=True)
    link = serializers.CharField(source="get_absolute_url", read_only=True, help_text="The path of its page.")
    verdict = verdict_field(read_only=True, help_text="When it was saved.")
    verdict_now = serializers.SerializerMethodField(help_text="By today's releases, limits and rules.")
    assessment = AssessmentSerializer(source="record", read_only=True, help_text="It never changes.")
    metamodels = serializers.SerializerMethodField(help_text="The ids of those that the assessment rests on.")
    corrections = serializers.SerializerMethodField(
        help_text="Those of the part's columns since it was saved."
    )

    def get_corrections(self, design: Design) -> list[str]:
        return designs.corrections_since(design)

    @extend_schema_field(verdict_field())
    def get_verdict_now(self, design: Design) -> str:
        return designs.standing(design).verdict

    def get_metamodels(self, design: Design) -> list[int]:
        return [target["metamodel"]["id"] for target in design.record["basis"] if target["metamodel"]]


class DesignsView(generics.GenericAPIView):
    effect = Effect.SAVES_OWN_WORK
    serializer_class = SavedDesignSerializer

    def get_queryset(self) -> QuerySet[Design]:
        return designs.visible_designs(self.request)


class MyDesigns(DesignsView, generics.ListAPIView):
    """Your saved designs of all parts, newest first."""

    def get_queryset(self) -> QuerySet[Design]:
        return super().get_queryset().filter(owner=user_of(self.request))


class PartDesigns(DesignsView, PartView, generics.ListCreateAPIView):
    """Everyone's saved designs of the part. Saving one assesses it."""

    def get_queryset(self) -> QuerySet[Design]:
        return super().get_queryset().filter(part=self.part)

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        given: dict[str, Any] = serializer.validated_data
        serializer.instance = designs.save_design(
            self.part, user_of(self.request), given["name"], given["record"]["design"], given["note"]
        )


class OneDesign(DesignsView, generics.RetrieveDestroyAPIView):
    """A saved design. It cannot be changed; its owner or an admin can delete it."""

    lookup_url_kwarg = "design_id"

    def perform_destroy(self, design: Design) -> None:
        designs.delete_design(design, user_of(self.request))


class ComparedDesignsSerializer(serializers.Serializer):
    designs = SavedDesignSerializer(many=True)
    differing = names_field(help_text="The parameters that are not the same in all of them.")


class CompareDesigns(DesignsView):
    """Saved designs side by side, of one part or of several."""

    @extend_schema(
        parameters=[OpenApiParameter("design", int, many=True, required=True, description="2 to 6 ids.")],
        responses=ComparedDesignsSerializer,
    )
    def get(self, request: Request) -> Response:
        found = designs.to_compare(request, request.query_params.getlist("design"))
        values = designs.side_by_side([designs.parameters_of(design.record) for design in found])
        differing = [name for name, entries in values.items() if designs.differ(entries)]
        return Response(ComparedDesignsSerializer({"designs": found, "differing": differing}).data)


urlpatterns = [
    path("designs/compare/", CompareDesigns.as_view()),
    path("designs/", MyDesigns.as_view()),
    path("designs/<int:design_id>/", OneDesign.as_view()),
    path("parts/<int:part_id>/designs/", PartDesigns.as_view(), name="api-designs"),
]
