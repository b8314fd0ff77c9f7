from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from knowledge import exchange
from knowledge.api.shapes import AssessmentSerializer, DesignField, names_field
from knowledge.api.tabs import TabRenderer
from products.api.base import PartView
from products.api.files import FileView
from products.errors import InputError
from products.exchange import SYSTEMS, NamedDesign
from products.exchange.files import MOST_BYTES, MOST_DESIGNS
from slassy.accounts.permissions import Effect
from slassy.strict import Strict, validated


class ExportDesignsSerializer(Strict):
    system = serializers.ChoiceField(list(SYSTEMS))
    designs = serializers.ListField(child=DesignField(), default=list, max_length=MOST_DESIGNS)
    names = names_field(default=list, max_length=MOST_DESIGNS, help_text="One for each of `designs`.")
    saved = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        default=list,
        max_length=MOST_DESIGNS,
        help_text="The ids of saved designs.",
    )


class ExportDesigns(FileView, PartView):
    """Write designs as CAD parameter files.

    CATIA gets one design table. SolidWorks and NX get a file for each design, and several come zipped.
    """

    effect = Effect.COMPUTES

    @extend_schema(
        request=ExportDesignsSerializer, responses={(200, "text/plain"): str, (200, "application/zip"): bytes}
    )
    def post(self, request: Request, part_id: int) -> HttpResponse:
        part, asked = self.part, validated(ExportDesignsSerializer, request.data)
        names = asked["names"] or [f"Design_{number + 1}" for number in range(len(asked["designs"]))]
        if len(names) != len(asked["designs"]):
            raise InputError("Give one name for each design, or none.", "names")
        designs = [
            *map(NamedDesign, names, asked["designs"], strict=True),
            *exchange.saved_designs(part, asked["saved"]),
        ]
        return exchange.export_designs(part, asked["system"], designs).response()


class ParameterFileSerializer(Strict):
    file = serializers.FileField()


class NamedAssessmentSerializer(AssessmentSerializer):
    name = serializers.CharField(allow_blank=True)


class AssessedFileSerializer(serializers.Serializer):
    system = serializers.ChoiceField(list(SYSTEMS), help_text="Any table counts as `catia`.")
    notes = serializers.ListField(child=serializers.CharField())
    assessments = NamedAssessmentSerializer(many=True)


class AssessFile(PartView):
    """Assess the designs in a CAD parameter file.

    It may be a CATIA design table, SolidWorks equations or NX expressions. Nothing is stored.
    """

    effect = Effect.COMPUTES
    parser_classes = [parsers.MultiPartParser]
    renderer_classes = [JSONRenderer, TabRenderer]

    @extend_schema(request=ParameterFileSerializer, responses=AssessedFileSerializer)
    def post(self, request: Request, part_id: int) -> Response:
        file = validated(ParameterFileSerializer, request.data)["file"]
        return Response(exchange.assess_file(self.part, file.read(MOST_BYTES + 1), file.name))


urlpatterns = [
    path("parts/<int:part_id>/cad/export/", ExportDesigns.as_view()),
    path("parts/<int:part_id>/cad/assess/", AssessFile.as_view()),
]
