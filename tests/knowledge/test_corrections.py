"""Correcting columns after the import. Where it can be, the result is compared with a right import."""

import io

import numpy as np
import pandas as pd
import pytest

from knowledge import designs, jobs, pieces, releases
from knowledge.corrections import correct_columns
from knowledge.exchange import assess_file
from knowledge.explaining import correlations
from knowledge.fields.attaching import add_field
from knowledge.jobs import start_learning
from knowledge.limits import set_limit
from knowledge.models.limits import Limit
from knowledge.models.releases import Metamodel
from knowledge.models.signals import Recording, SignalSetup
from knowledge.preparing import preparation_of, prepare
from knowledge.signals.attaching import attach
from knowledge.training import work_until_idle
from products.errors import InputError
from products.features import set_features
from products.fitting import columns_of
from products.geometry import Shape
from products.importing import add_study
from products.models.parts import Part
from products.models.studies import Run
from products.parts import save_part
from products.pooling import pooled_runs
from products.reading import Edit
from products.runs import keep_suspects
from tests.fixtures.benches import grid_table, learn_quickly
from tests.fixtures.parts import study_table, upload

DESIGN = {"width": 3, "angle": 50}
INPUTS = ["width", "angle"]


def correct(part, **edits):
    said = correct_columns(part, None, {name: Edit(**edit) for name, edit in edits.items()})
    part.refresh_from_db()
    return said


def refusal(part, **edits):
    def state():
        runs = Run.objects.values_list("values", "failed", "withheld")
        return columns_of(part), list(part.studies.values()), list(runs), part.changes.count()

    before = state()
    with pytest.raises(InputError) as error:
        correct(part, **edits)
    assert state() == before
    return str(error.value)


def wide_table(seed=0):
    table = study_table(12, seed)
    more = {"die": [1, 2, 3] * 4, "springback [mm]": (table["width [mm]"] ** 2 / 7).round(3)}
    return table.assign(**more)


def knowledge_of(part):
    runs = Run.objects.filter(study__part=part).values_list("failed", "withheld")
    parameters = sorted(part.parameters.values_list("name", "role", "unit", "kind"))
    return parameters, pooled_runs(part).sort_index(axis=1).to_csv(index=False), list(runs)


BOTH, FORCE = {"targets": ["force", "springback"]}, {"targets": ["force"]}


@pytest.mark.parametrize(
    ("slip", "edits", "right"),
    [
        (FORCE | {"inputs": [*INPUTS, "springback"]}, {"springback": {"role": "target"}}, BOTH),
        (BOTH, {"springback": {"role": "input"}}, FORCE | {"inputs": [*INPUTS, "springback"]}),
        (FORCE, {"springback": {"role": "target"}}, BOTH),
        (BOTH, {"springback": {"role": "ignored"}}, FORCE),
        (
            FORCE,
            {"springback": {"role": "target"}, "force": {"role": "ignored"}},
            {"targets": ["springback"]},
        ),
        (BOTH, {"die": {"role": "input"}}, BOTH | {"inputs": [*INPUTS, "die"]}),
        (BOTH, {"force": {"unit": "N", "name": "F"}}, {"targets": ["F", "springback"]}),
        (BOTH, {"springback": {"name": "s"}}, {"targets": ["force", "s"]}),
        (BOTH, {"width": {"kind": "category"}}, BOTH),
        (BOTH | {"edits": {"width": Edit(kind="category")}}, {"width": {"kind": "number"}}, BOTH),
        (BOTH, {"die": {"role": "input", "kind": "category"}}, BOTH | {"inputs": [*INPUTS, "die"]}),
    ],
)
def test_a_correction_gives_what_the_right_import_would_have(part, slip, edits, right):
    table = wide_table()
    table.loc[2, "force [kN]"], table.loc[5, "springback [mm]"] = np.nan, -999
    other = save_part(Part(), None, name="Imported rightly")
    upload(other, table, **{"inputs": INPUTS} | right, edits={n: Edit(**e) for n, e in edits.items()})
    ids = list(upload(part, table, **{"inputs": INPUTS} | slip).runs.values_list("id", flat=True))
    correct(part, **edits)
    assert knowledge_of(part) == knowledge_of(other)
    assert pooled_runs(part).index.tolist() == ids
    assert part.jobs.first().trainings.count() == len(right["targets"])


def test_wrong_metamodels_stop_at_once_and_for_good_and_their_successor_answers(
    part, ask, api, pages, engineer
):
    upload(part, grid_table())
    old = Metamodel.objects.get(target__part=learn_quickly(part))
    running, client = start_learning(part, None, "paper"), api(engineer)
    piece = pieces.claim()
    body = {"columns": {"force [kN]": {"unit": "N"}, "width": {"name": "Tooth width"}}}
    answer = client.patch(f"/api/v1/parts/{part.pk}/columns/", body).json()
    assert answer["corrections"] == ["force is in N, not kN.", "width is called Tooth width."]
    assert answer["columns"] == client.get(f"/api/v1/parts/{part.pk}/columns/").json()["columns"]
    assert (part.changes.first().user, part.changes.first().subject) == (engineer, "columns")
    running.refresh_from_db()
    assert (running.state, pieces.finish(piece), part.jobs.first().pk) == ("cancelled", False, answer["job"])

    design = {"Tooth width": 3, "angle": 50}
    ask(part, "limits", 201, target="force", upper="1.4 kN")
    meanwhile = ask(part, "assess", design=design)
    assert (meanwhile["verdict"], meanwhile["targets"]["force"]["value"]) == ("unknown", None)
    assert "now called Tooth width" in ask(part, "assess", 400, design=DESIGN)["detail"]
    assert not releases.waiting(part).exists()
    with pytest.raises(InputError, match="force is in N, not kN"):
        releases.release(old, engineer)  # loaded before the correction

    work_until_idle()
    force = ask(part, "assess", design=design)["targets"]["force"]
    assert (force["value"], force["unit"], force["verdict"]) == (pytest.approx(1300, abs=5), "N", "pass")
    assert client.post(f"/api/v1/metamodels/{old.pk}/release/").status_code == 400
    assert client.get(f"/api/v1/metamodels/{old.pk}/python/").status_code == 400
    versions = pages(engineer).post(f"/metamodels/{old.pk}/release/", follow=True).text
    assert ("is withdrawn" in versions, "Roll back" in versions) == (True, False)


def test_a_target_that_is_set_aside_leaves_the_others_answering_and_can_come_back(part, ask):
    upload(part, wide_table(), inputs=INPUTS, **BOTH)
    correct(learn_quickly(part), springback={"role": "ignored"})
    assert [each["inside"] for each in ask(part, "assess", design=DESIGN)["targets"].values()] == [True]
    with pytest.raises(InputError, match="springback is ignored in this part"):
        upload(part, wide_table(1), **BOTH)
    upload(part, wide_table(1).rename(columns={"springback [mm]": "springback [cm]"}), targets=())
    correct(part, springback={"role": "target"})
    expected = [*wide_table()["springback [mm]"], *(10 * wide_table(1)["springback [mm]"])]
    assert pooled_runs(part)["springback"].tolist() == pytest.approx(expected)
    assert Metamodel.objects.get(target__name="springback").withdrawn


def test_a_new_name_reaches_formulas_plans_cuts_limits_and_later_files(part, ask):
    upload(part, wide_table(), inputs=[*INPUTS, "die"], group="die", **BOTH)
    set_limit(part, None, "force", upper=1400)
    prepare(part, None, cuts={"springback": 1.2})
    ask(part, "derived", 201, name="width ratio", formula="angle / width")
    ask(part, "rules", 201, formula="width ratio < 20 and `width`^2 < 16")
    planned = wide_table(1).iloc[0]
    ask(part, "planned-runs", 201, design=planned.iloc[[0, 1, 3]].to_dict())
    correct(part, width={"name": "w (top)"}, force={"name": "F"}, springback={"name": "s"}, die={"name": "D"})
    assert part.rules.get().formula == "width ratio < 20 and `w (top)`^2 < 16"
    verdicts = [ask(part, "assess", design={"w (top)": w, "angle": 50})["verdict"] for w in (2, 3, 5)]
    assert verdicts == ["fail", "unknown", "fail"]
    assert (Limit.objects.get().target.name, preparation_of(part).cuts) == ("F", {"s": 1.2})
    later = upload(part, wide_table(1), targets=(), group="die")
    assert (later.columns, preparation_of(part).group.name) == (["w (top)", "angle", "F", "D", "s"], "D")
    assert part.planned_runs.get().run == later.runs.first()
    with pytest.raises(InputError, match="width is called w "):
        upload(part, wide_table(2).drop(columns="width [mm]"), targets=(), conditions={"width": 3})
    assert "width is or was another column" in refusal(part, angle={"name": "Width"})
    assert correct(part, F={"name": "force"}) == ["F is called force."]


def test_a_later_file_with_the_same_wrong_unit_is_not_converted(part):
    upload(part, study_table(12))
    correct(part, force={"unit": "N"})
    with pytest.raises(InputError, match="look like N too"):
        upload(part, study_table(12, 1))
    upload(part, study_table(12, 1), edits={"force": Edit(unit="N")})
    really_in_kn = study_table(12, 2)
    upload(part, really_in_kn.assign(**{"force [kN]": (really_in_kn["force [kN]"] / 1000).round(5)}))
    expected = pd.concat(study_table(12, seed) for seed in range(3))["force [kN]"]
    assert pooled_runs(part)["force"].tolist() == pytest.approx(expected.tolist())


def test_a_unit_that_is_wrong_in_one_study_only_is_not_changed_for_all(part):
    upload(part, study_table(12), name="Right")
    wrong = study_table(12, 1)
    upload(part, wrong.assign(**{"force [kN]": wrong["force [kN]"] * 1000}), name="Wrong")
    assert "Exclude all runs of Wrong" in refusal(part, force={"unit": "N"})


def test_what_a_correction_would_leave_in_doubt_refuses_it(part, ask):
    study = upload(
        part, wide_table(), inputs=[*INPUTS, "die"], group="die", conditions={"oil": "thin"}, **BOTH
    )
    add_field(study, None, [("run_1.csv", b"stroke,load\n0,0\n1,5\n")], "load")
    set_limit(part, None, "force", upper=1400)
    prepare(part, None, cuts={"springback": 1.2})
    ask(part, "rules", 201, formula="width * pi < 12")
    ask(part, "derived", 201, name="area", formula="2 * width")
    ask(part, "planned-runs", 201, design=DESIGN | {"die": 1})
    SignalSetup.objects.create(part=part, recipe={}, labels=["peak [V]"])
    for name, edit, cause in [
        ("force", {"unit": "N"}, "has a limit, which may be meant in kN or in N"),
        ("force", {"role": "ignored"}, "has a limit"),
        ("width", {"unit": "in"}, "is used in"),
        ("width", {"role": "target"}, "is used in"),
        ("springback", {"unit": "cm"}, "has a cut"),
        ("load_max", {"role": "input"}, "maximum of the field load"),
        ("die", {"role": "ignored"}, "grouped by die"),
        ("angle", {"kind": "category"}, "Planned runs"),
        ("angle", {"name": "pi"}, "would mean something else"),
        ("angle", {"name": "area"}, "is taken"),
        ("angle", {"name": "peak"}, "is taken"),
        ("angle", {"name": "force"}, "another column"),
        ("angle", {"name": "Study source"}, "reserved"),
        ("angle", {"name": " "}, "needs a name"),
        ("angle", {"name": "a [deg]"}, "unit apart"),
        ("angle", {"role": "output"}, "input, target or ignored"),
        ("angel", {"role": "input"}, "no column “angel”"),
        ("oil", {"role": "target"}, "was held fixed"),
        ("oil", {"kind": "number"}, "is not a number"),
    ]:
        assert cause in refusal(part, **{name: edit})
    ignored = {"role": "ignored"}
    assert "one target" in refusal(part, force=ignored, springback=ignored, load_max=ignored)
    assert correct(part, force={"unit": "KN"}, width={"unit": "mm"}) == ["force is in KN, not kN."]
    correct(part, angle={"unit": "rad"})
    assert part.planned_runs.get().units["angle"] == "rad"
    correct(part, angle=ignored)
    assert "angle" not in part.planned_runs.get().design


def test_a_dimension_stays_one_and_a_column_can_become_one(part, ask):
    upload(part, study_table(12))
    set_features(part, None, Shape([("cup", 0), ("tooth", 0)]))
    correct(part, width={"name": "X_T0_W0"})
    assert part.parameters.get(name="X_T0_W0").feature.kind == "tooth"
    for edit in ({"name": "width"}, {"unit": "kg"}, {"role": "ignored"}):
        assert "dimension of the part's geometry" in refusal(part, X_T0_W0=edit)
    assert ask(part, "assess", design={"X_T0_W0": 3})["verdict"] == "unknown"
    correct(part, X_T0_W0={"unit": "in"})
    assert ask(part, "assess", design={"X_T0_W0": 3})["findings"][0]["kind"] == "geometry"


def test_saved_designs_keep_their_record_and_follow_where_that_is_sure(part, engineer, ask, pages):
    upload(part, wide_table(), inputs=[*INPUTS, "die"])
    set_limit(learn_quickly(part), None, "force", upper=1400)
    saved = designs.save_design(part, engineer, "First", DESIGN | {"die": 2})
    record = part.designs.get().record
    correct(part, width={"name": "w"}, die={"role": "ignored"})
    assert (saved.verdict, designs.standing(saved).verdict) == ("pass", "unknown")
    learn_quickly(part)
    assert (designs.values_today(saved), designs.standing(saved).verdict) == ({"w": 3, "angle": 50}, "pass")
    page = pages(engineer).get(saved.get_absolute_url()).text
    assert ("workbench/?angle=50.0&amp;w=3.0" in page, "die is ignored" in page) == (True, True)
    correct(part, w={"unit": "in"})
    assert "Open in the workbench" not in pages(engineer).get(saved.get_absolute_url()).text
    assert "Enter the design again" in ask(part, "cad/export", 400, system="nx", saved=[saved.pk])["detail"]
    learn_quickly(part)
    now = designs.standing(saved)
    assert (now.verdict, "width in mm" in now.reasons[0]) == ("unknown", True)
    assert ["is called w" in text for text in designs.corrections_since(saved)] == [True, False]
    saved.refresh_from_db()
    assert saved.record == record


def test_the_result_of_a_failed_run_is_withheld_until_it_is_kept(part):
    table = wide_table().assign(Status=["ok"] * 11 + ["aborted"])
    last = upload(part, table, inputs=INPUTS).runs.last()
    correct(part, springback={"role": "target", "name": "s"})
    last.refresh_from_db()
    assert (last.failed, last.named_values["s"]) == (True, None)
    keep_suspects(last, None)
    assert pooled_runs(part)["s"].tolist() == table["springback [mm]"].tolist()


def test_a_column_is_taken_from_the_sheet_and_with_the_decimal_mark_of_the_import(part):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as sheets:
        wide_table(1).to_excel(sheets, sheet_name="Draft", index=False)
        wide_table().to_excel(sheets, sheet_name="Final", index=False)
    add_study(part, None, book.getvalue(), "study.xlsx", sheet="Final", inputs=INPUTS, **FORCE)
    rows = "".join(f"{i};{40 + i % 3};{1200 + i};1,{100 + i}\n" for i in range(2, 6))
    content = f"width;angle;force;springback\n{rows}".encode()
    add_study(part, None, content, "later.csv", decimal=",")
    upload(part, study_table(5, 2))  # which lacks the column
    correct(part, springback={"role": "input"})
    expected = [*wide_table()["springback [mm]"], 1.102, 1.103, 1.104, 1.105, *[np.nan] * 5]
    assert pooled_runs(part)["springback"].tolist() == pytest.approx(expected, nan_ok=True)
    assert "counts as not known" in part.studies.last().notes[-1]


def test_a_category_that_is_no_number_is_not_lost(part):
    upload(part, study_table(12).assign(alloy=["6061", "7075", "AlMg3"] * 4), inputs=[*INPUTS, "alloy"])
    assert "“AlMg3” in study.csv, which is not a number" in refusal(part, alloy={"kind": "number"})


def test_a_file_whose_rows_no_longer_match_gives_no_column(part):
    study = upload(part, wide_table(), inputs=INPUTS)
    study.upload.chunks.update(content=wide_table()[::-1].to_csv(index=False).encode())
    assert "cannot be matched" in refusal(part, die={"role": "input"})


def test_a_file_that_was_imported_twice_gives_its_results_once(part):
    table = wide_table().assign(wear=np.arange(12.0) ** 2)
    for target in ("force", "springback"):
        upload(part, table, inputs=INPUTS, targets=[target])
    correct(part, wear={"role": "target"})
    assert pooled_runs(part)["wear"].dropna().tolist() == table["wear"].tolist()


def test_the_page_sends_only_what_was_changed_and_keeps_it_when_refused(bracket, pages, engineer):
    client, address = pages(engineer), f"/parts/{bracket.pk}/columns/"
    asked = correlations(bracket.studies.get())
    asked.start(engineer)
    shown = {}
    for row in client.get(address).context["rows"]:
        for field in row:
            shown[field.html_name] = shown[field.html_initial_name] = field.value()
    correct(bracket, angle={"unit": "°"})  # a colleague, after the page was loaded
    assert asked.find() is None
    typed = shown | {"width-name": "<b>", "force-unit": "N"}
    refused = client.post(address, typed).text
    assert "Nothing was changed. force has a limit" in refused
    assert 'value="&lt;b&gt;"' in refused
    assert "is called &lt;b&gt;" in client.post(address, typed | {"force-unit": "kN"}, follow=True).text
    assert [each.label for each in bracket.parameters.all()][:3] == ["<b> [mm]", "angle [°]", "force [kN]"]
    assert "renamed a column meanwhile" in client.post(address, shown).text


def test_an_ignored_column_leaves_the_correlations(part):
    study = upload(part, study_table().assign(speed=np.arange(30) % 7), inputs=[*INPUTS, "speed"])
    correct(part, speed={"role": "ignored"})
    jobs.cancel(part.jobs.first())
    job = correlations(study).start(None)
    work_until_idle()
    assert job.trainings.get().result["columns"] == ["width", "angle", "force"]


def test_a_new_field_finds_its_corrected_maximum(part):
    study = upload(part, study_table().rename(columns={"force [kN]": "load_max [kN]"}), ["load_max"])
    peak = study_table()["force [kN]"][0]
    curves = [("run_1.csv", f"stroke,load [kN]\n0,0\n1,{peak}\n".encode())]
    correct(part, load_max={"name": "peak"})
    study.refresh_from_db()
    assert add_field(study, None, curves, "load [kN]").maximum.name == "peak"


def test_a_field_with_the_same_wrong_unit_is_not_converted(part):
    upload(part, study_table(12).rename(columns={"force [kN]": "load_max [kN]"}), ["load_max"])
    correct(part, load_max={"unit": "N"})
    later = upload(part, wide_table(1).drop(columns="force [kN]"), ["springback"], inputs=INPUTS)
    with pytest.raises(InputError, match="look like N too"):
        add_field(later, None, [("run_1.csv", b"stroke,load [kN]\n0,0\n1,1300\n")], "load")
    add_field(later, None, [("run_1.csv", b"stroke,load [kN]\n0,0\n1,1.3\n")], "load")
    assert later.runs.first().named_values["load_max"] == 1300


def test_recordings_find_their_runs_by_a_number_that_was_once_an_input(part):
    table = study_table(12)
    table.insert(0, "Run", range(12, 0, -1))
    upload(part, table, inputs=["Run", *INPUTS])
    correct(part, Run={"role": "ignored"})
    attach(part.studies.get(), None, [("run_2.csv", b"ring\n0\n1\n")])
    assert Recording.objects.get().run.number == 11


def test_a_unit_is_not_changed_by_way_of_having_none(bracket):
    assert "force has a limit, which may be meant in kN." in refusal(bracket, force={"unit": ""})


def test_a_study_that_was_converted_is_not_given_another_unit(part):
    upload(part, study_table(12).rename(columns={"width [mm]": "width [cm]"}), name="Narrow")
    wide = study_table(12, 1)
    upload(part, wide.assign(**{"width [mm]": wide["width [mm]"] * 5}), name="Wide")
    correct(part, width={"name": "w"})
    assert "was converted to cm in Wide" in refusal(part, w={"unit": "mm"})


def test_a_category_is_not_converted_from_a_heading_that_the_import_overruled(part):
    upload(part, study_table(12), inputs=INPUTS, edits={"width": Edit(unit="cm", kind="category")})
    assert "headed mm" in refusal(part, width={"kind": "number"})


def test_numbers_that_were_converted_come_back_from_being_categories(part):
    upload(part, study_table(12))
    upload(part, study_table(12, 1).rename(columns={"width [mm]": "width [in]"}))
    before = knowledge_of(part)
    for kind in ("category", "number"):
        correct(part, width={"kind": kind})
    assert knowledge_of(part) == before


def test_a_column_that_is_given_per_cent_is_read_as_its_workbook_shows_it(part):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine="xlsxwriter") as sheets:
        study_table(12).assign(thinning=np.arange(12) / 100).to_excel(sheets, index=False)
        sheets.sheets["Sheet1"].set_column(3, 3, None, sheets.book.add_format({"num_format": "0%"}))
    add_study(part, None, book.getvalue(), "study.xlsx", inputs=INPUTS, **FORCE)
    correct(part, thinning={"role": "target", "unit": "%"})
    assert pooled_runs(part)["thinning"].tolist() == pytest.approx(range(12))


def test_a_sorted_file_whose_rows_have_moved_by_one_gives_no_column(part):
    table = wide_table().sort_values("width [mm]")
    study = upload(part, table[1:], inputs=INPUTS)
    study.upload.chunks.update(content=table.to_csv(index=False).encode())  # as a later reader may see it
    assert "cannot be matched" in refusal(part, springback={"role": "target"})


def test_cad_files_links_and_comparisons_follow_a_new_name(part, pages, engineer):
    upload(part, grid_table().assign(**{"gap [mm]": 1}), inputs=[*INPUTS, "gap"])
    set_limit(learn_quickly(part), None, "force", upper=1400)
    correct(part, gap={"name": "clearance"}, width={"name": "w"})
    learn_quickly(part)
    for lines, verdict in [("gap=1", "pass"), ("gap=2", "unknown"), ("gap=2\n[mm]clearance=1", "pass")]:
        content = f"[mm]w=3\n[degrees]angle=50\n[mm]{lines}\n".encode()
        assert assess_file(part, content, "cup.exp")["assessments"][0]["verdict"] == verdict
    client = pages(engineer)
    assert 'value="2.51"' in client.get(f"/parts/{part.pk}/workbench/?width=2.51").text
    compared = client.get(f"/metamodels/{Metamodel.objects.first().pk}/compare/").context["ranges"]
    assert [name for name, _ in compared] == ["w", "angle"]


def test_a_flagged_zero_stays_out_when_its_target_is_ignored_and_comes_back(part):
    table = study_table().assign(stroke=np.linspace(20, 30, 30), OK="yes")
    table.loc[4, ["force [kN]", "OK"]] = 0, "no"
    study = upload(part, table, ["force", "stroke"], inputs=INPUTS)
    assert study.runs.get(number=5).withheld == {"force": 0}
    correct(part, force={"role": "ignored"})
    correct(part, force={"role": "target"})
    assert study.runs.get(number=5).withheld == {"force": 0}
    assert pooled_runs(part)["force"].min() > 900
