import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metamodels import learn
from metamodels.learners import registry
from slassy.cli import main
from tests.fixtures.parts import study_table, true_force
from tests.products.reading.samples import HEADER, RUNS, german, lines

ROOT = Path(__file__).parents[2]


@pytest.fixture
def slassy(monkeypatch, capsys, tmp_path):
    """Runs a command in a folder of its own, and gives its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["slassy", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


@pytest.fixture
def model(slassy, tmp_path):
    runs = study_table()
    runs.insert(0, "gap [mm]", 2.54)
    runs.assign(**{"energy [J]": runs["force [kN]"] * 0.3}).to_csv("study.csv", index=False)
    options = ["--protocol", "paper", "--workers", 1, "--json"]
    code, report, _ = slassy("learn", "study.csv", "--target", "force", "--out", "force.slassy", *options)
    assert code == 0
    assert json.loads(report)["cop"] > 0.99
    return tmp_path / "force.slassy"


def test_inspect_shows_what_was_understood(slassy, tmp_path):
    (tmp_path / "study.csv").write_text("\n".join([";".join(HEADER), *lines(";", "#NV", german)]))
    understood = json.loads(slassy("inspect", "study.csv", "--json")[1])
    assert understood["columns"][2] == {"name": "force", "unit": "kN", "role": "target", "kind": "number"}
    assert understood["rows"] == [list(run) for run in RUNS]
    assert "angle  deg   input   30, 45 and 60" in slassy("inspect", "study.csv")[1]


def test_output_is_utf_8_whatever_the_code_page(slassy, tmp_path, monkeypatch):
    (tmp_path / "study.csv").write_text("t,σ\n1,2\n2,5", "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
        slassy("inspect", "study.csv")
    assert "σ".encode() in out.buffer.getvalue()


def test_predict_binds_by_name_converts_and_warns(model, tmp_path):
    (tmp_path / "designs.txt").write_text(
        "angle;note;width [cm];gap [in]\n50;=A1;0,3;0,1\n50;;0,9;0,1\n50;;0,3;1"
    )
    code = "import sys, slassy.cli as c; c.main(); assert not {'django', 'sklearn'} & set(sys.modules)"
    arguments = [sys.executable, "-c", code, "predict", model, tmp_path / "designs.txt"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True, cwd=ROOT)
    answers = pd.read_csv(io.StringIO(done.stdout))
    assert list(answers) == ["angle", "note", "width [cm]", "gap [in]", "value", "lower", "upper", "inside"]
    assert answers["value"][0] == pytest.approx(true_force(3, 50), rel=0.005)
    assert (answers["note"][0], answers["inside"].tolist()) == ("'=A1", [True, False, False])
    assert "Row 3 is outside the studied domain. width" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["inspect", "absent.csv"], "absent.csv: No such file"),
        (["inspect", "open.csv"], "Use --decimal"),
        (["learn", "study.csv", "--target", "Kraft", "--out", "m"], "The columns are width, angle and force"),
        (["learn", "study.csv", "--target", "force", "--out", "absent/m"], "folder absent does not exist"),
        (["learn", "study.csv", "--target", "force", "--out", "study.csv"], "would overwrite the study"),
        (["learn", "study.csv", "--target", "force", "--out", "m", "--group", "lot"], "no column “lot”"),
        (["predict", "study.csv", "study.csv"], "metamodel"),
    ],
)
def test_bad_input_exits_2_with_one_message(slassy, tmp_path, arguments, cause):
    study_table().to_csv("study.csv", index=False)
    (tmp_path / "open.csv").write_text("a;b\n1;1,234")
    code, output, message = slassy(*arguments)
    assert (code, output, message.count("\n")) == (2, "", 1)
    assert cause in message


def test_a_cut_target_is_learnt_with_groups_and_filters_and_predicted_as_classes(slassy, monkeypatch):
    for name in list(registry.CLASSIFIERS)[2:]:  # the two readable ones are quick
        monkeypatch.delitem(registry.CLASSIFIERS, name)
    runs = study_table(40).assign(batch=list("ABCD") * 10)
    runs.loc[4, "angle [deg]"] = 200
    runs.to_csv("study.csv", index=False)
    options = ["--cut", "1.3 MN", "--group", "batch", "--hold-out", "B", "--outliers", 3, "--workers", 1]

    code, shown, _ = slassy("learn", "study.csv", "--target", "force", "--out", "m", *options)
    Path("designs.csv").write_text("width,angle,batch\n2.2,43,A\n3.8,57,new\n")
    predicted = pd.read_csv(io.StringIO(slassy("predict", "m", "designs.csv")[1]))

    assert code == 0
    assert "predicts whether force is above 1300 kN with an AUC" in shown
    assert "On B, held out" in shown
    assert "The outliers are in the rows 6." in shown
    assert predicted["value"].tolist() == ["below", "above"]
    assert list(predicted)[-3:] == ["inside", "p_below", "p_above"]
    assert slassy("learn", "study.csv", "--target", "force", "--out", "m", "--cut", "mean")[0] == 2


def test_predict_narrows_the_interval_only_for_a_group_that_it_knows(slassy):
    runs = study_table(48).assign(batch=np.arange(48) % 4, hardness=np.arange(48) % 4)
    runs["force [kN]"] += 80 * (runs["batch"] % 2)
    inputs = runs[["width [mm]", "angle [deg]", "hardness"]]
    learn(inputs, runs["force [kN]"], learners=["polynomial"], groups=runs["batch"]).save("m")
    Path("designs.csv").write_text("width,angle,hardness,batch\n3,50,1,1\n3,50,1,9\n3,50,1,\n")

    predicted = pd.read_csv(io.StringIO(slassy("predict", "m", "designs.csv")[1]))

    known, new, unnamed = predicted["upper"] - predicted["lower"]
    assert known < 0.8 * new
    assert unnamed == new
