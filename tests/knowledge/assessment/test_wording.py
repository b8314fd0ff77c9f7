from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.assessment.wording import Scale
from tests.fixtures.benches import TOOTH


def read(text):
    return float(text.replace("−", "-").replace("\u202f", ""))


def test_numbers_get_the_digits_that_their_interval_deserves():
    assert Scale("kN").shown(1812.34, 1780.2, 1844.4)[:3] == ("1812\u00a0kN", "1780", "1844\u00a0kN")
    assert Scale("").shown(85.01, 84.02, 85.93)[:3] == ("85.0", "84.0", "85.9")
    assert Scale("").shown(2e-8, 1.512e-8, 2.5e-8).lower == "1.51e−08"
    assert Scale.of("", probability=True).shown(0.0123, 0.001, 0.04).value == "1.2\u00a0%"


@settings(max_examples=100)
@given(st.integers(-3000, 3000), st.floats(1e-4, 3), st.floats(0.1, 500))
def test_rounding_never_hides_that_an_interval_crosses_a_limit(limit, excess, width):
    for upper in limit + excess, limit - excess:
        shown = read(Scale("").shown(upper - width / 2, upper - width, upper, (-1e9, limit)).upper)
        assert (shown > limit) == (upper > limit)


def test_findings_and_the_runs_page_say_what_a_parameter_means(cup, ask, pages, designer):
    findings = ask(cup, "assess", design=TOOTH | {"X_T0_W0": 1.1, "P_C_D0": 120})["findings"]
    said = {finding["message"].replace("\u00a0", " "): finding["parameters"] for finding in findings}
    assert said["Tooth width is 1.1 mm: 0.9 mm below the studied range, 2 mm to 3 mm."] == ["X_T0_W0"]
    assert any("<= tooth width / 2 is broken" in message for message in said)
    assert [message for message in said if "X_T0" in message or "P_C" in message] == []
    page = pages(designer).get(f"/parts/{cup.pk}/runs/", {"where": "X_T0_W0 > 2"}).text
    assert ">Tooth width</a>" in page
    assert "Tooth width &gt; 2" in page
