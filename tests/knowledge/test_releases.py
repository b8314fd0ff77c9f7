import numpy as np
import pytest
from sklearn.metrics import accuracy_score, log_loss

from knowledge import releases, store
from knowledge.models.releases import Metamodel
from knowledge.models.signals import Recording, SignalSetup
from knowledge.preparing import prepare
from knowledge.training import work_until_idle
from products.models.studies import Run
from products.parts import save_part
from tests.fixtures.parts import learn_now, study_table, true_force, upload

FORCE = "force [kN]"


def answering(part):
    return [metamodel.version for metamodel in store.released(part).values()]


def newest():
    return Metamodel.objects.first()


def arrive(part, table, **options):
    study = upload(part, table, **options)
    work_until_idle()
    return study


def spoilt(runs=30):
    """As when a column was sorted on its own."""
    table = study_table(runs, seed=1)
    return table.assign(**{FORCE: np.sort(table[FORCE])})


def test_new_runs_score_the_released_metamodel_and_then_replace_it(learnt_part, api, pages, designer):
    first, table = newest(), study_table(seed=1)
    table.loc[0, ["width [mm]", FORCE]] = 6, 600 + 20 * table["angle [deg]"][0]
    table.loc[1, FORCE] = np.nan
    predicted = store.opened(first).predict(table).drop(1)
    actual = table[FORCE].drop(1)

    study = arrive(learnt_part, table)

    [score] = api(designer).get(f"/api/v1/metamodels/{first.pk}/track-record/").json()["results"]
    assert (score["study"], score["runs"], score["outside"]) == (study.pk, 29, (~predicted.inside).sum())
    assert score["outside"] >= 1
    assert score["rmse"] == pytest.approx(np.sqrt(np.mean((predicted.value - actual) ** 2)))
    assert score["coverage"] == pytest.approx(
        np.mean((predicted.lower <= actual) & (actual <= predicted.upper))
    )
    assert f"{score['rmse']:.3g}\xa0kN" in pages(designer).get(first.get_absolute_url()).text
    assert answering(learnt_part) == [2]
    assert not newest().scores.exists()


def test_a_spoilt_study_is_held_back_until_its_runs_are_excluded(learnt_part, pages, designer):
    study = arrive(learnt_part, spoilt())

    assert answering(learnt_part) == [1]
    assert learnt_part.jobs.first().state == "done"
    assert "significantly worse than version 1" in newest().decision
    assert "waits for an engineer" in pages(designer).get(f"/parts/{learnt_part.pk}/metamodels/").text

    learn_now(learnt_part)  # asking changes nothing about the evidence
    assert answering(learnt_part) == [1]

    study.runs.update(exclusion="sorted wrongly")
    learn_now(learnt_part)
    assert answering(learnt_part) == [4]
    assert not releases.waiting(learnt_part)


def test_a_metamodel_that_covers_a_harder_region_is_released_despite_a_larger_error(learnt_part):
    table = study_table(seed=1)
    table["width [mm]"] += 2
    table[FORCE] += 200 + 150 * (table["width [mm]"] - 4) ** 2 + np.random.default_rng(0).normal(0, 25, 30)
    before = newest().report["rmse"]

    arrive(learnt_part, table)

    assert newest().report["rmse"] > 3 * before
    assert answering(learnt_part) == [2]
    assert "better than version 1" in newest().decision


@pytest.mark.parametrize(("wider", "scale", "shift"), [(0, 1, 30), (2.1, 1000, 0)])
def test_new_runs_that_outvote_the_earlier_ones_wait_for_an_engineer(learnt_part, wider, scale, shift):
    table = study_table(120, seed=1)
    table["width [mm]"] += wider
    arrive(learnt_part, table.assign(**{FORCE: scale * (table[FORCE] + 100 * wider) + shift}))

    assert (answering(learnt_part), list(releases.waiting(learnt_part))) == ([1], [newest()])
    assert "may contradict" in newest().decision


def test_a_changed_process_takes_over_once_the_earlier_runs_are_excluded(learnt_part):
    learnt_part.studies.get().runs.update(exclusion="the old die")
    table = study_table(seed=1)
    arrive(learnt_part, table.assign(**{FORCE: table[FORCE] + 300}))
    assert answering(learnt_part) == [2]


@pytest.mark.parametrize("wider", [0, 1.5])
def test_a_large_study_that_agrees_or_explores_is_released(learnt_part, wider):
    table = study_table(120, seed=1)
    table["width [mm]"] += wider
    table[FORCE] += 100 * wider + 300 * (table["width [mm]"] - 4).clip(0) ** 2

    arrive(learnt_part, table)

    assert answering(learnt_part) == [2]
    assert "contradict" not in newest().decision


def harder(runs=30):
    """Sound runs, but so noisy that the earlier ones are predicted worse."""
    table = study_table(runs, seed=1)
    return table.assign(**{FORCE: table[FORCE] + np.random.default_rng(0).normal(0, 30, runs)})


def exclude_a_run(part):
    Run.objects.filter(pk=Run.objects.first().pk).update(exclusion="wrong mesh")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (exclude_a_run, "excluded"),
        (lambda part: part.jobs.update(protocol="auto"), "another protocol"),
    ],
)
def test_an_outdated_metamodel_goes_for_a_worse_one_but_not_for_a_spoilt_one(learnt_part, change, reason):
    change(learnt_part)
    study = upload(learnt_part, spoilt())
    learn_now(learnt_part)
    assert answering(learnt_part) == [1]
    assert "may contradict" in newest().decision

    study.runs.update(exclusion="sorted wrongly")
    upload(learnt_part, harder())
    learn_now(learnt_part)

    assert answering(learnt_part) == [3]
    assert newest().report["rmse"] > 2 * Metamodel.objects.get(version=1).report["rmse"]
    assert reason in newest().decision


def test_a_metamodel_that_ignores_a_new_input_goes(learnt_part):
    table = harder()
    arrive(learnt_part, table.assign(**{FORCE: table[FORCE] + 200}), source="experiment")

    assert answering(learnt_part) == [2]
    assert "Study source" in newest().decision


def test_groups_bring_a_release_and_then_only_new_groups_count_as_new_runs(part):
    def batches(seed, names):
        table = study_table(seed=seed).assign(batch=names * (30 // len(names)))
        return table.assign(**{FORCE: table[FORCE] + 30 * table.batch.map(ord)})

    inputs = ["width", "angle", "batch"]
    upload(part, batches(0, [*"abcde"]), inputs=inputs)
    learn_now(part)
    prepare(part, None, group="batch")
    work_until_idle()
    assert answering(part) == [2]
    assert newest().report["rmse"] > 5 * Metamodel.objects.get(version=1).report["rmse"]

    arrive(part, batches(1, [*"abf"]), inputs=inputs)

    assert answering(part) == [3]
    assert "over 40 runs" in newest().decision


def test_a_black_box_goes_once_the_part_must_be_readable(learnt_part, monkeypatch):
    monkeypatch.setitem(store.opened(newest()).report, "winner", "forest")
    upload(learnt_part, spoilt())

    learn_now(save_part(learnt_part, None, readable_only=True))

    assert answering(learnt_part) == [2]
    assert "not readable" in newest().decision


def test_a_metamodel_goes_that_needs_inputs_from_recordings_that_were_removed(studied_part):
    SignalSetup.objects.create(part=studied_part, recipe={}, labels=["loudness"])
    for run in Run.objects.all():
        features = np.array([run.named_values["force"]]).tobytes()
        Recording.objects.create(run=run, content=b"", impacts=1, features=features)
    learn_now(studied_part)

    Recording.objects.all().delete()
    learn_now(studied_part)

    assert answering(studied_part) == [2]
    assert "needs loudness" in newest().decision


def test_on_runs_without_noise_a_loss_in_the_last_digits_does_not_count(part):
    exact, rounded = study_table(), study_table(seed=1)
    upload(part, exact.assign(**{FORCE: true_force(*exact.values.T[:2])}))
    learn_now(part)

    arrive(part, rounded.assign(**{FORCE: true_force(*rounded.values.T[:2]) + 0.01}))

    assert newest().report["rmse"] > 100 * Metamodel.objects.get(version=1).report["rmse"]
    assert answering(part) == [2]


def test_runs_of_a_new_category_are_left_out_of_the_score_and_bring_a_release(part):
    inputs = ["width", "angle", "steel"]
    upload(part, study_table().assign(steel=["DC04", "DP600"] * 15), inputs=inputs)
    learn_now(part)
    first = newest()

    arrive(part, harder().assign(steel=["DC04", "DP800", "DP800"] * 10), inputs=inputs)

    assert first.scores.get().runs == 10
    assert answering(part) == [2]


def graded(seed, runs=80):
    table = study_table(runs, seed)
    return table.drop(columns=FORCE).assign(state=np.where(table[FORCE] > 1350, "cracked", "sound"))


def test_classes_have_a_track_record_a_succession_a_comparison_and_exports(part, api, pages, designer):
    def arrives(table):
        upload(part, table, ["state"])
        assert learn_now(part).trainings.get().problem == ""
        return newest()

    save_part(part, None, readable_only=True)  # which is quicker
    first, table = arrives(graded(0)), graded(1, 40)
    predicted, second = store.opened(first).predict(table), arrives(table)

    [score] = api(designer).get(f"/api/v1/metamodels/{first.pk}/track-record/").json()["results"]
    assert score["accuracy"] == pytest.approx(accuracy_score(table.state, predicted.value))
    assert score["log_loss"] == pytest.approx(log_loss(table.state, predicted.filter(like="p_")))
    assert (score["runs"], score["coverage"], answering(part)) == (40, None, [2])
    assert "log loss" in second.decision

    mislabelled = graded(2)
    arrives(mislabelled.assign(state=np.sort(mislabelled.state)))
    assert answering(part) == [2]

    browser = pages(designer)
    assert "Finding “cracked”" in browser.get(f"/metamodels/{second.pk}/compare/").text
    assert "AUC" in browser.get(f"/parts/{part.pk}/metamodels/").text
    module = {}
    exec(api(designer).get(f"/api/v1/metamodels/{first.pk}/python/").content, module)
    assert module["predict"]({"width": 3.5, "angle": 58})["value"] == "cracked"


def test_a_metamodel_that_cannot_read_the_new_runs_does_not_block_learning(learnt_part):
    first = newest()
    upload(learnt_part, study_table(seed=1))
    learnt_part.parameters.filter(name="width").update(unit="cm")

    assert learn_now(learnt_part).state == "done"

    assert answering(learnt_part) == [2]
    assert not first.scores.exists()


def test_where_the_part_demands_approval_an_engineer_releases(studied_part, api, engineer):
    save_part(studied_part, None, needs_approval=True)
    assert learn_now(studied_part).state == "done"
    assert (answering(studied_part), list(releases.waiting(studied_part))) == ([], [newest()])

    assert api(engineer).post(f"/api/v1/metamodels/{newest().pk}/release/").json()["released"]

    assert (answering(studied_part), list(releases.waiting(studied_part))) == ([1], [])


def test_versions_are_compared_and_rolled_back_and_the_log_says_by_whom(learnt_part, api, pages, engineer):
    first, browser = newest(), pages(engineer)
    arrive(learnt_part, study_table(seed=1))
    comparison = browser.get(f"/metamodels/{newest().pk}/compare/").text
    assert "Roll back to version 1" in comparison
    assert all(f"{version.report['rmse']:.3g}\xa0kN" in comparison for version in (first, newest()))
    learnt_part.refresh_from_db()
    revision = learnt_part.revision

    for _ in range(2):  # a double click
        browser.post(f"/metamodels/{first.pk}/release/")

    learnt_part.refresh_from_db()
    assert answering(learnt_part) == [1]
    assert learnt_part.revision != revision
    assert not releases.waiting(learnt_part)
    last, before = api(engineer).get(f"/api/v1/parts/{learnt_part.pk}/changes/").json()["results"][:2]
    assert (last["user"], last["text"]) == ("engineer", "Rolled back to version 1 for force.")
    assert (before["user"], before["subject"]) == (None, "releases")
    log = f"/parts/{learnt_part.pk}/changes/"
    assert "Rolled back" in browser.get(log).text
    assert "Rolled back" not in browser.get(log, {"subject": "runs"}).text


def test_keeping_the_released_version_declines_the_waiting_one(learnt_part, engineer):
    first = newest()
    save_part(learnt_part, None, needs_approval=True)
    learn_now(learnt_part)
    assert releases.waiting(learnt_part)

    releases.release(first, engineer)

    assert (answering(learnt_part), list(releases.waiting(learnt_part))) == ([1], [])
