from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge.corrections import correct_columns
from products.api.base import PartView
from products.fitting import columns_of
from products.reading import Edit
from slassy.accounts.permissions import user_of
from slassy.strict import Strict, validated


class PartColumnSerializer(Strict):
    name = serializers.CharField(required=False)
    role = serializers.CharField(required=False, help_text="input, target or ignored")
    unit = serializers.CharField(required=False, allow_blank=True, help_text="That the runs' numbers are in.")
    kind = serializers.CharField(required=False, help_text="number or category; empty if never imported")


class PartColumnsSerializer(serializers.Serializer):
    columns = PartColumnSerializer(many=True)


class CorrectedSerializer(PartColumnsSerializer):
    corrections = serializers.ListField(child=serializers.CharField(), help_text="What has changed.")
    job = serializers.IntegerField(
        allow_null=True, help_text="The job that now learns; null if nothing changed."
    )


class CorrectionsSerializer(Strict):
    columns = serializers.DictField(child=PartColumnSerializer(), help_text="What is to change, by name.")


class Columns(PartView):
    @extend_schema(responses=PartColumnsSerializer)
    def get(self, request: Request, part_id: int) -> Response:
        """The columns of the part's studies, ignored ones too."""
        return Response(PartColumnsSerializer({"columns": columns_of(self.part).values()}).data)

    @extend_schema(request=CorrectionsSerializer, responses=CorrectedSerializer)
    def patch(self, request: Request, part_id: int) -> Response:
        """Correct names, roles, units and kinds, all or nothing. A new unit converts no number.

        The metamodels that rest on a corrected column stop answering at once, and learning starts by itself.
        """
        part, given = self.part, validated(CorrectionsSerializer, request.data)["columns"]
        said = correct_columns(part, user_of(request), {name: Edit(**edit) for name, edit in given.items()})
        job = part.jobs.values_list("pk", flat=True).first() if said else None
        answer = {"columns": columns_of(part).values(), "corrections": said, "job": job}
        return Response(CorrectedSerializer(answer).data)


urlpatterns = [path("parts/<int:part_id>/columns/", Columns.as_view())]
