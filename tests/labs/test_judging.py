"""What a lab accepts, refuses and names, through the real sandbox."""

import base64
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigengrade.chapters.feedback import describe
from eigengrade.chapters.library import chapters
from grader.labs import grade_lab, sample_of
from grader.labs.comparing import is_same
from grader.sandbox.labs import figures
from grader.sandbox.labs.values import Value
from tests.support.labs import ARRESTS, SOLUTIONS, with_step

LABS = chapters()["unsupervised"].labs
LAB = LABS["usarrests-pca"]
BARE = with_step(with_step(ARRESTS, "biplot", ""), "scree_plot", "")  # Drawing takes most time.


def steps_of(source, seed=1, **changes):
    for step, code in changes.items():
        source = with_step(source, step, code)
    told = describe(grade_lab(LAB.file, source, seed), LAB, source, "en")
    return {step["key"]: step for step in told["steps"]} | {"": told}


def outcomes(steps):
    found = {k: s for k, s in steps.items() if k and s["kind"] in ("checked", "claim")}
    named = {k: (s["mistake"] or {}).get("mistake", s["outcome"]) for k, s in found.items()}
    return {key: outcome for key, outcome in named.items() if outcome != "passed"}


def test_there_are_seven_each_with_every_kind_of_step():
    assert len(LABS) == 7
    for lab in LABS.values():
        assert {step.kind for step in lab.steps.values()} == {
            "checked",
            "claim",
            "drawn",
            "written",
        }
        assert lab.title["en"] != lab.title["zh-hant"]


def test_labs_can_share_one_notebook():
    names = [n for lab in LABS.values() for n in (*lab.steps, *lab.file.description["tables"])]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("slug", LABS)
def test_a_students_solution_passes_and_the_starter_earns_nothing(slug):
    lab, source = LABS[slug], (SOLUTIONS / f"{slug}.py").read_text()
    report = grade_lab(lab.file, source, 2026)
    assert {(s["outcome"], *s["errors"]) for s in report["steps"]} == {("passed",), ("handed-in",)}
    blank = grade_lab(lab.file, lab.starter, 2026)
    assert {(s["outcome"], *s["errors"]) for s in blank["steps"]} == {("missing",), ("blank",)}
    assert (lab.is_begun_in(source), lab.is_begun_in(lab.starter)) == (True, False)


@pytest.mark.parametrize(
    "changes",
    [
        {"scaled": "scaled = ((arrests - arrests.mean()) / arrests.std()).to_numpy()"},
        {"loadings": "model = PCA().fit(scaled); loadings = model.components_.T * [-1, 1, -1, 1]"},
        {"shares": "shares = [round(float(x), 4) for x in model.explained_variance_ratio_]"},
        {"shares": "shares = model.explained_variance_ratio_[:, None]"},
        {"second_variable": "second_variable = ' urbanpop'"},
        {"scree_plot": "scores *= 100\nshares = shares.cumsum()"},
        {"scores": "loadings = -loadings\nscores = scaled @ loadings", "biplot": "scores = 0"},
        {
            "shares": "shares = model.explained_variance_ratio_\n"
            "import seaborn as sns\n%matplotlib inline\n!ls\nfor (",
        },
        {
            "second_variable": "second_variable = 'UrbanPop'\n"
            "scores = pd.DataFrame(scores, arrests.index).sort_values(0)\n"
            "loadings = pd.DataFrame(loadings.T, columns=arrests.columns)"
        },
    ],
)
def test_valid_answers_pass_however_they_are_held(changes):
    assert outcomes(steps_of(BARE, **changes)) == {}


def test_a_second_mistake_is_named_after_a_first_and_a_claim_goes_by_ones_own_results():
    steps = steps_of(
        BARE,
        scaled="scaled = (arrests - arrests.mean()).to_numpy()",
        shares="shares = model.singular_values_ / model.singular_values_.sum()",
    )
    assert outcomes(steps) == {
        "scaled": "only-centered",
        "loadings": "follows",
        "scores": "follows",
        "shares": "shares-of-deviations",
    }
    assert "not right yet" in steps["extreme_state"]["message"]


def test_a_claim_earns_nothing_from_junk_or_against_ones_results():
    assert outcomes(steps_of(BARE, second_variable="second_variable = 'Murder'")) == {
        "second_variable": "wrong"
    }
    junk = outcomes(steps_of(BARE, scores="scores = np.random.rand(45, 4)"))
    assert junk == {"scores": "wrong", "extreme_state": "follows"}


def test_a_classmates_numbers_do_not_pass_and_no_right_value_is_shown():
    theirs = steps_of(BARE, seed=2)["shares"]["value"]["rows"]
    mine = steps_of(BARE, shares=f"shares = {[float(row[0]) for _label, row in theirs]}")
    assert outcomes(mine) == {"shares": "wrong"}
    assert steps_of(BARE)["shares"]["value"]["rows"][0][1][0] not in str(mine)
    assert sample_of(LAB.file, 1) != sample_of(LAB.file, 2)


def test_an_error_is_told_once_at_its_step_and_the_rest_runs():
    steps = steps_of(ARRESTS, scores="scores = scaled @ loadings[:3]")
    assert outcomes(steps) == {"scores": "missing", "extreme_state": "missing"}
    assert [key for key, step in steps.items() if key and step["errors"]] == ["scores"]
    assert steps["scores"]["errors"][0]["traceback"][0]["code"] == "scores = scaled @ loadings[:3]"
    assert steps["scree_plot"]["outcome"] == "handed-in"


@pytest.mark.parametrize(
    ("code", "ending"), [("import os; os._exit(0)", "crashed"), ("np.ones(10**10)", "memory")]
)
def test_a_paragraph_outlives_a_crash_before_it(code, ending):
    steps = steps_of(BARE, scaled=code)
    assert ending in (steps[""]["error"] or {"outcome": str(steps["scaled"]).lower()})["outcome"]
    assert steps["interpretation"]["text"].startswith("The first component")


def test_figures_keep_their_chinese_stay_within_limits_and_repeat_exactly():
    many = "plt.figure(figsize=(40, 40)); plt.scatter(*np.random.rand(2, 5000), s=1)"
    source = with_step(ARRESTS, "scree_plot", many)
    first, second = (grade_lab(LAB.file, source, 1)["steps"] for _ in range(2))
    assert first == second
    biplot, cloud = (base64.b64decode(step["figures"][0]["data"]) for step in first[6:8])
    assert "第一主成分" in biplot.decode()
    assert cloud.startswith(b"\x89PNG")
    assert len(cloud) <= figures.MOST_KB * 1024
    assert int.from_bytes(cloud[16:20]) <= figures.MOST_PIXELS


def test_cells_of_another_lab_in_the_notebook_are_left_alone():
    assert outcomes(steps_of(f"{BARE}\n# [lab other] scaled\nscaled = 0")) == {}


@given(st.integers(0, 2**32), st.integers(2, 6), st.integers(2, 6))
def test_labels_say_where_each_cell_belongs(seed, rows, columns):
    rng, step = np.random.default_rng(seed), {"up_to": "nothing", "tolerance": 1e-3}
    index, names = [f"r{n}" for n in range(rows)], [f"c{n}" for n in range(columns)]
    expected = Value(rng.normal(size=(rows, columns)), "frame", index, names)
    down, across = rng.permutation(rows), rng.permutation(columns)
    cells = expected.cells[down][:, across]
    mixed = Value(cells, "frame", [index[n] for n in down], [names[n] for n in across])
    assert is_same(mixed, expected, step)
    assert is_same(Value(cells.T, "frame", mixed.columns, mixed.index), expected, step)
    assert not is_same(replace(mixed, cells=np.roll(cells, 1, 0)), expected, step)
