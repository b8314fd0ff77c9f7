import io

import pandas as pd
import pytest

from knowledge.limits import save_rule, set_limit
from knowledge.models.limits import Rule
from products.importing import add_study
from products.runs import delete_study
from tests.fixtures.parts import true_force, upload

RANGES = [{"name": "width [mm]", "lower": 2, "upper": 4}, {"name": "angle [deg]", "lower": 40, "upper": 60}]


@pytest.fixture
def post(api, engineer, part):
    client = api(engineer)
    return lambda path, **body: client.post(f"/api/v1/parts/{part.pk}/{path}/", body)


@pytest.fixture
def get(api, engineer, part):
    client = api(engineer)
    return lambda path, **query: client.get(f"/api/v1/parts/{part.pk}/{path}/", query)


def designs(response):
    assert response.status_code == 201, response.json()
    return pd.DataFrame(run["design"] for run in response.json()["runs"])


def states(get):
    return [run["state"] for run in get("planned-runs").json()["results"]]


def filled(get, form="csv"):
    content = io.BytesIO(get(f"planned-runs/{form}").content)
    table = pd.read_csv(content) if form == "csv" else pd.read_excel(content, engine="openpyxl")
    return table.assign(
        **{"force [kN]": true_force(table["width [mm]"], table["angle [deg]"]).astype(object)}
    )


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_plan_that_is_filled_in_and_uploaded_is_done(post, get, part, form):
    planned = designs(
        post("plans", inputs=[*RANGES, {"name": "steel", "values": ["DC04", "DP600"]}], runs=12)
    )
    table = filled(get, form)
    assert table.iloc[:, :3].to_numpy().tolist() == planned.to_numpy().tolist()
    study = upload(part, table[::-1])
    assert states(get) == ["done"] * 12
    assert part.planned_runs.first().run == study.runs.get(number=12)
    delete_study(study, None)
    assert states(get) == ["pending"] * 12


def test_empty_rows_stay_pending_and_join_when_the_file_has_grown(post, get, part):
    post("plans", inputs=RANGES, runs=12)
    table = filled(get)
    table.iloc[8, 2] = "failed"
    half = table.copy()
    half.iloc[9:, 2] = None
    study = upload(part, half)
    assert states(get) == ["done"] * 8 + ["failed"] + ["pending"] * 3
    assert (study.runs.count(), study.runs.filter(failed=True).count()) == (9, 1)
    assert get("planned-runs", pending="true").json()["count"] == 3
    assert upload(part, table).runs.count() == 3
    assert "pending" not in states(get)


@pytest.mark.parametrize(("result", "state"), [(1500, "done"), ("failed", "failed")])
def test_a_single_run_comes_back_alone(post, get, studied_part, result, state):
    post("planned-runs", design={"width": 5, "angle": 50})
    upload(studied_part, filled(get).assign(**{"force [kN]": result}))
    assert states(get) == [state]


def test_results_join_in_another_unit_and_rounded(post, get, part):
    post("plans", inputs=RANGES, runs=10)
    table = filled(get).rename(columns={"width [mm]": "width [in]"}).astype(float)
    table["width [in]"] /= 25.4
    add_study(part, None, table.to_csv(index=False, float_format="%g").encode(), "s.csv", targets=["force"])
    assert states(get) == ["done"] * 10


def test_other_runs_leave_the_plan_pending(post, get, part):
    post("plans", inputs=RANGES, runs=10)
    table = filled(get)
    upload(part, table.assign(**{"angle [deg]": table["angle [deg]"] + 0.01}))
    assert states(get) == ["pending"] * 10


def test_a_plan_takes_the_parts_units_and_honours_its_rules(post, get, studied_part):
    save_rule(Rule(part=studied_part, formula="angle >= 15 * width"), None)
    save_rule(Rule(part=studied_part, formula="angle < 45", severity="warning"), None)
    planned = designs(
        post("plans", inputs=[{"name": "Width [cm]", "lower": "0,2", "upper": "4 mm"}, RANGES[1]])
    )
    assert len(planned) == 20
    assert planned["width"].between(2, 4).all()
    assert (planned["angle"] >= 15 * planned["width"]).all()
    assert planned["angle"].max() > 55
    assert (
        get("planned-runs/csv").content.decode("utf-8-sig").startswith("width [mm],angle [deg],force [kN]\n")
    )
    table = get("planned-runs/catia").content.decode().splitlines()
    assert table[0].split("\t")[1:] == ["width (mm)", "angle (deg)"]
    assert [float(cell) for cell in table[1].split("\t")[1:]] == planned.iloc[0].tolist()


def test_asking_twice_for_the_same_plan_adds_nothing(post, get):
    assert post("plans", inputs=RANGES).json() == post("plans", inputs=RANGES).json()
    assert len(states(get)) == 20


def test_a_later_plan_repeats_no_run_that_is_done(post, get, part):
    inputs = [*RANGES, {"name": "steel", "values": ["DC04", "DP600"]}]
    post("plans", inputs=inputs, method="factorial", levels=2)
    upload(part, filled(get))
    assert "has been run" in post("plans", inputs=inputs, method="factorial", levels=2).json()["detail"]
    finer = designs(post("plans", inputs=inputs, method="factorial", levels=3))
    assert len(finer) == 18 - 8
    assert ((finer["width"] == 3) | (finer["angle"] == 50)).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"name": "width", "lower": 2}, "both ends"),
        ({"name": "width", "lower": "2 kg", "upper": 3}, "width: "),
        ({"name": "width", "lower": [1], "upper": {}}, "width: "),
        ({"name": "width", "values": ["thin", "thick"]}, "width: "),
        ({"name": "oil", "values": ["a\0", ["b"]]}, "oil: "),
        ({"name": "force", "lower": 1, "upper": 2}, "is a target"),
        ({"name": "new", "lower": -1e308, "upper": 1e308}, "below"),
    ],
)
def test_a_bad_range_is_refused_by_name(post, studied_part, given, message):
    response = post("plans", inputs=[given])
    assert response.status_code == 400
    assert message in response.json()["detail"]


def test_next_runs_need_a_metamodel(post):
    assert "No metamodel" in post("next-runs", count=3).json()["detail"]


def test_next_runs_honour_rules_limits_and_pending_runs(post, learnt_part):
    save_rule(Rule(part=learnt_part, formula="width <= 3.5"), None)
    assert "has a limit" in post("next-runs", count=3, focus="limits").json()["detail"]
    set_limit(learnt_part, None, "force", upper=1250)
    near, anywhere = (designs(post("next-runs", count=4, focus=focus)) for focus in ("limits", "everywhere"))
    both = pd.concat([near, anywhere])
    assert not both.duplicated().any()
    assert both["width"].max() <= 3.5
    gaps = [abs(true_force(each["width"], each["angle"]) - 1250).mean() for each in (near, anywhere)]
    assert gaps[0] < gaps[1]


def test_a_designer_can_ask_for_a_run_and_withdraw_only_their_own(api, designer, post, learnt_part):
    client, address = api(designer), f"/api/v1/parts/{learnt_part.pk}"
    wanted = client.post(f"{address}/planned-runs/", {"design": {"width": "0.5 cm", "angle": 50}}).json()
    assert (wanted["design"], wanted["requested_by"]) == ({"width": 5, "angle": 50}, "designer")
    other = post("planned-runs", design={"width": 3, "angle": 70}).json()
    assert client.post(f"{address}/next-runs/", {"count": 1}).status_code == 403
    assert [client.delete(f"/api/v1/planned-runs/{run['id']}/").status_code for run in (wanted, other)] == [
        204,
        403,
    ]


def test_the_page_plans_a_study_and_keeps_what_was_typed_on_a_refusal(pages, engineer, part):
    typed = {"name": ["t [mm]", "<b>oil", ""], "lower": ["1,5", "", ""], "upper": ["1", "", ""]}
    typed |= {"values": ["", "dry; wet", ""], "method": "factorial", "levels": 3}
    client, address = pages(engineer), f"/parts/{part.pk}/planning/study/"
    refused = client.post(address, typed).text
    assert "runs backwards" in refused
    assert 'value="dry; wet"' in refused
    page = client.post(address, typed | {"upper": ["2,5", "", ""]}, follow=True).text
    assert "6 pending runs" in page
    assert "<b>oil" not in page
    assert {run.design["t"] for run in part.planned_runs.all()} == {1.5, 2, 2.5}


def test_the_learning_curve_is_served_to_page_and_rest(api, pages, designer, learnt_part):
    address = f"/metamodels/{learnt_part.parameters.get(name='force').release.metamodel_id}/learning-curve/"
    curve = api(designer).get(f"/api/v1{address}").json()
    assert curve["runs"] == [6, 9, 13, 19, 27]
    assert 2 < curve["rmse"][-1] < 5
    assert curve["summary"] in pages(designer).get(address).text
    assert address in pages(designer).get(f"/parts/{learnt_part.pk}/planning/").text
