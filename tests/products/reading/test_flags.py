"""A flag may say that a run gave no result, or judge a part that was measured like all others."""

import numpy as np
import pytest

from products.reading import Edit
from tests.products.reading.samples import HEADER, RUNS, assert_is_the_study, lines, read

CSV = ",".join(HEADER)
FLAGS = [
    ("OK", "TRUE", "FALSE"),
    ("sim_ok", "1", "0"),
    ("Passed", "x", ""),
    ("Failed", "0.0", "1.0"),
    ("Abbruch", "nein", "ja"),
    ("n.i.O.", "", "x"),
    ("Bewertung", "i.O.", "n.i.O."),
    ("Result", "OK", "Failed"),
    ("Check", "OK", "NOK"),
    ("flag", "0", "1"),
    ("success", "1.0", "0.0"),
]


def flagged(name, good, bad, missing="0", runs=(5,), **options):
    rows = lines(missing=missing, after=lambda n: [bad if n in runs else good])
    return read(f"{CSV},{name}", *rows, **options)


@pytest.mark.parametrize("flag", FLAGS)
@pytest.mark.parametrize("missing", ["0", "", "-999"])
def test_a_flag_on_runs_without_results_is_no_target(flag, missing):
    assert_is_the_study(flagged(*flag, missing))


def test_a_flag_may_stand_first_or_have_a_name_that_tells_nothing():
    assert_is_the_study(read(f"OK,{CSV}", *lines(missing="0", before=lambda n: [str(int(n != 5))])))
    assert_is_the_study(flagged("q", "1", "0"))
    assert_is_the_study(flagged("rc", "0", "137"))


def test_the_zero_of_a_flagged_run_can_be_kept():
    table = flagged("OK", "yes", "no")
    assert (table.withheld, table.failures) == ({4: {"force": 0}}, {4: "OK: no"})
    kept = flagged("OK", "yes", "no", edits={"force": Edit(keep_suspects=True)})
    assert (kept.frame["force"][4], kept.failures, kept.columns[2].suspects) == (0, {}, (0,))


@pytest.mark.parametrize("flag", [FLAGS[0], FLAGS[3], FLAGS[6]])
def test_a_flag_on_measured_parts_is_a_target(flag):
    table = flagged(*flag, missing="1750", runs=(5, 9), targets=["force", flag[0]])
    assert (table.withheld, table.failures) == ({}, {})
    assert flag[0] in flagged(*flag, missing="1750", runs=(5, 9)).names("target")


def test_among_bad_parts_only_the_run_without_a_measurement_loses_its_result():
    table = flagged("OK", "1", "0", runs=(5, 8, 9))
    assert table.withheld == {4: {"force": 0}}
    assert (table.columns[3].role, table.frame["OK"].sum()) == ("target", 6)


def test_a_flag_that_is_asked_for_keeps_its_own_zeros():
    table = flagged("OK", "1", "0", targets=["force", "OK"])
    assert (table.records()[4], table.failures) == ([2.25, 45, None, 0], {})


@pytest.mark.parametrize(
    ("name", "zero", "other"), [("cracked", "0", "1"), ("Failed", "0", "1"), ("OK", "1", "0")]
)
def test_a_defect_that_is_absent_has_the_size_zero(name, zero, other):
    rows = lines(missing="0", after=lambda n: [zero if n == 5 else other])
    table = read(f"width,angle,crack area,{name}", *rows)
    assert (table.frame["crack area"][4], table.withheld) == (0, {})
    assert table.columns[3].reason == ""


def test_a_switch_among_the_inputs_is_no_flag():
    table = read(f"laser,{CSV}", *lines(missing="0", before=lambda n: [str(int(n != 5))]))
    assert (table.columns[0].role, table.frame["force"][4]) == ("input", 0)


@pytest.mark.parametrize(("width", "result"), [(2.25, np.nan), (0, 0)])
def test_results_that_drop_to_zero_together_are_suspected_unless_an_input_does_too(width, result):
    rows = [f"{w},{a},{f},{f**0.5:.2f}" if f else f"{width},{a},0,0" for w, a, f in RUNS]
    table = read(f"{CSV},stress", *rows)
    np.testing.assert_array_equal(table.frame.loc[4, ["force", "stress"]], [result] * 2)
