import json
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from products.access import get_owned
from products.api.base import PartView
from products.api.files import FileView
from products.browsing import counted, original_file
from products.errors import InputError
from products.importing import Choices, add_study, plan_study, read_study
from products.models.studies import Study
from products.reading import Edit
from products.reading.limits import check_bytes
from products.repeats import AlreadyImported
from products.runs import delete_study, exclude_runs, take_back_runs
from slassy.accounts.permissions import user_of
from slassy.strict import Strict

PREVIEW_ROWS = 100


class StudySerializer(serializers.ModelSerializer):
    columns = serializers.ListField(child=serializers.CharField())
    conditions = serializers.DictField(
        help_text="The inputs held fixed, in the part's units; null if not known."
    )
    notes = serializers.ListField(child=serializers.CharField())
    filename = serializers.CharField(source="upload.filename")
    runs = serializers.IntegerField(source="run_count")
    failed = serializers.IntegerField()
    excluded = serializers.IntegerField()

    class Meta:
        model = Study
        fields = ["id", "part", "name", "filename", "source", "columns", "conditions", "notes", "created"]
        fields += ["runs", "failed", "excluded"]


class EditSerializer(Strict):
    name = serializers.CharField(required=False)
    role = serializers.CharField(required=False)
    kind = serializers.CharField(required=False)
    unit = serializers.CharField(required=False, allow_blank=True)
    keep_suspects = serializers.BooleanField(required=False)


class JSONObject(serializers.JSONField):
    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, help_text=f"A JSON object: {help_text}")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        try:
            value = super().to_internal_value(data)
            json.dumps(value, ensure_ascii=False).encode()  # JSON can spell characters that no text holds
        except RecursionError, UnicodeError:
            self.fail("invalid")
        if not isinstance(value, dict):
            raise serializers.ValidationError("A JSON object is needed, by name.")
        return value


def names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class UploadSerializer(Strict):
    file = serializers.FileField(help_text="CSV or other text, xlsx, xls, ods or ARFF.")
    inputs = names("Repeat for each input. Left out, the suggested ones are taken.")
    targets = names("Repeat for each target. Left out, the suggested ones are taken.")
    group = serializers.CharField(
        required=False, help_text="The column, such as the batch, whose runs are tested together."
    )
    name = serializers.CharField(max_length=255, required=False)
    source = serializers.ChoiceField(Study.Source.choices, required=False)  # type: ignore[assignment]
    sheet = serializers.CharField(required=False, trim_whitespace=False)
    decimal = serializers.ChoiceField([".", ","], required=False, help_text="Where the file leaves it open.")
    columns = JSONObject(
        'corrections by heading, such as {"t": {"unit": "in"}, "Die": {"kind": "category"}}.'
    )
    conditions = JSONObject('the inputs held fixed, such as {"temperature": "20 °C"}; null if not known.')
    earlier = JSONObject("the values at which earlier studies held the inputs that only this study states.")

    def validate_columns(self, columns: dict[str, Any]) -> dict[str, Edit]:
        edits = serializers.DictField(child=EditSerializer()).run_validation(columns)
        return {heading: Edit(**edit) for heading, edit in edits.items()}

    def unpack(self) -> tuple[bytes, str, dict[str, Any]]:
        self.is_valid(raise_exception=True)
        options = dict(self.validated_data)
        file, options["edits"] = options.pop("file"), options.pop("columns", {})
        check_bytes(file.size)
        return file.read(), file.name, options


class ColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    heading = serializers.CharField()
    unit = serializers.CharField(allow_blank=True)
    kind = serializers.CharField(help_text="number or category")
    role = serializers.CharField(help_text="input, target or ignored")


class PreviewSerializer(serializers.Serializer):
    columns = ColumnSerializer(many=True)
    runs = serializers.IntegerField()
    rows = serializers.ListField(
        child=serializers.ListField(), help_text=f"The first {PREVIEW_ROWS}, as read."
    )
    sheets = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField(), help_text="What would stop the import.")


class ReasonSerializer(Strict):
    reason = serializers.CharField(max_length=500)


class Studies(PartView, generics.ListAPIView):
    """A part's studies."""

    serializer_class = StudySerializer
    parser_classes = [MultiPartParser]
    queryset = Study.objects.none()

    def get_queryset(self) -> QuerySet[Study]:
        return counted(self.part.studies.all())

    @extend_schema(request=UploadSerializer, responses={201: StudySerializer, 200: StudySerializer})
    def post(self, request: Request, part_id: int) -> Response:
        """Import a study, all or nothing; learning then starts by itself.

        Runs that the part already has are not added again: the answer is 200 and the study that holds them.
        """
        part = self.part
        content, filename, options = UploadSerializer(data=request.data).unpack()
        try:
            study, status = add_study(part, user_of(request), content, filename, **options), 201
        except AlreadyImported as repeat:
            study, status = repeat.study, 200
        return Response(StudySerializer(self.get_queryset().get(pk=study.pk)).data, status)


class Preview(PartView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadSerializer, responses=PreviewSerializer)
    def post(self, request: Request, part_id: int) -> Response:
        """How a file would be imported. Nothing is stored."""
        part = self.part
        content, filename, options = UploadSerializer(data=request.data).unpack()
        choices = Choices(**options)
        table = read_study(part, content, filename, choices)
        try:
            plan = plan_study(part, table, content, filename, choices)
            notes, problems = plan.study.notes, [str(asked) for asked in plan.questions if asked.required]
        except InputError as error:
            notes, problems = table.notes, [str(error)]
        shown = {
            "columns": table.columns,
            "runs": len(table.frame),
            "rows": table.records(slice(PREVIEW_ROWS)),
        }
        return Response(
            PreviewSerializer(shown | {"sheets": table.sheets, "notes": notes, "problems": problems}).data
        )


class StudyView(generics.GenericAPIView):
    serializer_class = StudySerializer

    def get_object(self) -> Study:
        return get_owned(self.request, counted(Study.objects.all()), pk=self.kwargs["study_id"])


class OneStudy(StudyView, generics.RetrieveDestroyAPIView):
    """A study. It cannot be deleted once learning has used it; exclude its runs instead."""

    def perform_destroy(self, study: Study) -> None:
        delete_study(study, user_of(self.request))


class OriginalFile(FileView, StudyView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int) -> HttpResponseBase:
        """The file as it was uploaded."""
        return original_file(self.get_object().upload)


class StudyExclusion(StudyView):
    @extend_schema(request=ReasonSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Leave all runs of a study out of learning."""
        study, given = self.get_object(), ReasonSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        exclude_runs(study, study.runs.all(), user_of(request), given.validated_data["reason"])
        return Response(StudySerializer(self.get_object()).data)

    @extend_schema(responses={200: StudySerializer})
    def delete(self, request: Request, study_id: int) -> Response:
        """Take all runs of a study back."""
        study = self.get_object()
        take_back_runs(study, study.runs.all(), user_of(request))
        return Response(StudySerializer(self.get_object()).data)


urlpatterns = [
    path("parts/<int:part_id>/studies/", Studies.as_view()),
    path("parts/<int:part_id>/studies/preview/", Preview.as_view()),
    path("studies/<int:study_id>/", OneStudy.as_view()),
    path("studies/<int:study_id>/file/", OriginalFile.as_view()),
    path("studies/<int:study_id>/exclusion/", StudyExclusion.as_view()),
]
