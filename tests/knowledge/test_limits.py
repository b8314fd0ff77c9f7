from knowledge.models.limits import Limit
from tests.fixtures.benches import learn_quickly
from tests.fixtures.parts import study_table, upload


def test_a_limit_is_converted_replaced_and_logged(bracket, ask, api, designer):
    limit = ask(bracket, "limits", 201, target="force [MN]", lower=1.1, upper="1300000 N")
    assert (limit["target"], limit["lower"], limit["upper"], limit["unit"]) == ("force", 1100, 1300, "kN")
    assert api(designer).get(f"/api/v1/parts/{bracket.pk}/limits/").json()["results"] == [limit]
    assert "limit on force: 1100" in bracket.changes.first().text


def test_a_limit_that_is_not_clear_is_refused(bracket, ask):
    for body, field in [
        ({"target": "width", "upper": 1}, "target"),
        ({"target": "force"}, "upper"),
        ({"target": "force", "lower": 2, "upper": 1}, "lower"),
        ({"target": "force", "lower": 1, "uper": 2}, "uper"),
        ({"target": "force", "upper": "3 mm"}, "upper"),
        ({"target": "force", "upper": 0.05, "class": "yes"}, "class"),
    ]:
        assert ask(bracket, "limits", 400, **body)["errors"][0]["field"] == field


def test_a_derived_quantity_cannot_loop_or_vanish_under_a_rule(bracket, ask, api, engineer):
    first = ask(bracket, "derived", 201, name="slope", formula="angle / width")["id"]
    ask(bracket, "derived", 201, name="twice", formula="2 * slope")
    assert "taken" in ask(bracket, "derived", 400, name="force", formula="1")["detail"]
    assert "gets a limit" in ask(bracket, "rules", 400, formula="force < 3")["detail"]
    client, address = api(engineer), f"/api/v1/parts/{bracket.pk}/derived/{first}/"
    assert "“twice” is not" in client.patch(address, {"formula": "twice"}).json()["detail"]
    assert "used in 2 * slope" in client.patch(address, {"name": "other"}).json()["detail"]
    assert "used in 2 * slope" in client.delete(address).json()["detail"]


def test_the_page_saves_all_limits_or_none_and_leaves_untouched_ones_alone(cup, pages, engineer):
    client, address = pages(engineer), f"/parts/{cup.pk}/limits/"
    force, strain, _ = (f"limit{target.pk}" for target in cup.parameters.filter(role="target"))

    def bounds():
        return list(Limit.objects.values_list("lower", "upper"))

    typed = {"row": "limits", f"{force}-upper": "2 MN", f"{strain}-upper": "high"}
    assert "Nothing was saved. “high” is not a number" in client.post(address, typed).text
    assert bounds() == [(None, 2050), (None, 2.4), (81.5, None)]
    client.post(address, typed | {f"{strain}-upper": "", f"initial-{strain}-upper": "2.4"})
    assert bounds() == [(None, 2000), (81.5, None)]


def test_the_page_asks_for_the_unit_of_a_bound_that_is_far_from_all_results(cup, pages, engineer):
    client, address = pages(engineer), f"/parts/{cup.pk}/limits/"
    limits = Limit.objects.filter(target__name="F_form")

    def save(upper):
        return client.post(address, {"row": "limits", f"limit{limits.get().target_id}-upper": upper}).text

    for slip in ("2000000", "2,1"):  # in N, and in MN
        assert "Add the unit that you mean, even if it is kN" in save(slip)
        assert limits.get().upper == 2050
    save("2000000 kN")
    assert limits.get().upper == 2e6
    assert "151 of 151 keep this limit" in client.get(address).text


def test_the_page_saves_removes_and_keeps_what_was_typed(bracket, pages, engineer):
    client, address = pages(engineer), f"/parts/{bracket.pk}/limits/"
    rule = {"row": "rule", "rule-formula": "widht < 3", "rule-severity": "error"}
    refused = client.post(address, rule).text
    assert "Did you mean width?" in refused
    assert 'value="widht &lt; 3"' in refused
    client.post(address, rule | {"rule-formula": "width < 3"})
    client.post(address, {"row": f"rule{bracket.rules.get().pk}", "remove": ""})
    assert not bracket.rules.exists()
    row = f"limit{bracket.parameters.get(name='force').pk}"
    client.post(address, {"row": "limits", f"{row}-lower": "1,2 MN"})
    limit = bracket.parameters.get(name="force").limit
    assert (limit.lower, limit.upper) == (1200, None)


def test_a_derived_quantity_carries_its_unit_into_rules(part, ask):
    upload(part, study_table(8), conditions={"length [m]": 0.5})
    ask(part, "derived", 201, name="twice", formula="2 * width")
    assert "1 mm is 0.001 m" in ask(part, "rules", 400, formula="twice <= length")["detail"]
    ask(part, "rules", 201, formula="twice / 1000 <= length")
    assert "mixes mm with m" in ask(part, "derived", 400, name="a", formula="twice", unit="m")["detail"]
    assert "ratio in mm/m" in ask(part, "derived", 400, name="a", formula="width / length")["detail"]
    ask(part, "derived", 201, name="a", formula="width / length", unit="mm/m")
    part.rules.create(formula="width * 2 <= length")  # as an earlier version stored it
    part.touch()
    assessment = ask(part, "assess", design={"width": 3, "length": 0.5})
    assert assessment["verdict"] == "unknown"
    assert "mixes mm with m" in assessment["findings"][0]["message"]


def test_a_bound_far_from_all_results_is_stored_and_never_in_silence(part, ask):
    upload(part, study_table().rename(columns={"angle [deg]": "angle"}), targets=["force", "angle"])

    def said(**limit):
        warnings = ask(part, "limits", 201, **limit)["warnings"]
        findings = ask(part, "assess", design={"width": 3})["findings"]
        found = [f for f in findings if "comes near" in f["message"] and f["targets"] == [limit["target"]]]
        return len(warnings), [finding["severity"] for finding in found]

    assert said(target="force", upper=1_400_000) == (1, ["warning"])  # before anything is learnt
    learn_quickly(part)
    assert said(target="force", upper=1e9) == said(target="angle", lower=0.05) == (1, ["warning"])
    assert said(target="force", lower=0, upper=1400) == (0, [])
    assert said(target="force", upper="1e9 kN") == said(target="force", upper=1e9) == (0, ["info"])
