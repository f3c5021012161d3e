"""Wrong answers that look much like right ones are refused, and named where they can be."""

import pytest

from eigengrade.chapters.library import chapters
from grader.labs import grade_lab
from tests.support.labs import SOLUTIONS, with_step

LABS = chapters()["unsupervised"].labs


def faults(slug, **changes):
    """The mistake's name, or else the outcome, of each changed step of the sample answer."""
    source = (SOLUTIONS / f"{slug}.py").read_text()
    unneeded = {key: "" for key, step in LABS[slug].steps.items() if step.kind == "drawn"}
    for step, code in (unneeded | changes).items():
        source = with_step(source, step, code)
    report = grade_lab(LABS[slug].file, source, 1)
    assert not any(step["errors"] for step in report["steps"])
    cases = {case["key"]: case["mistakes"] or [case["outcome"]] for case in report["cases"]}
    return [fault for step in changes for fault in cases[step]]


def test_scikit_learns_components_are_named_when_they_are_not_transposed():
    code = "model = PCA().fit(scaled); loadings = model.components_"
    assert faults("usarrests-pca", loadings=code) == ["components-not-transposed"]


def test_whitened_scores_are_named_and_so_are_running_totals_after_them():
    assert faults(
        "usarrests-pca",
        scores="scores = PCA(whiten=True).fit_transform(scaled)",
        shares="shares = model.explained_variance_ratio_.cumsum()",
    ) == ["scores-whitened", "cumulative-shares"]


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ("300, max_features=2", "wrong"),
        ("max_features=3", "forest-of-default-size"),
        ("300, max_features=3, min_samples_leaf=10", "forest-of-large-leaves"),
    ],
)
def test_a_forest_with_one_wrong_setting_is_refused(settings, fault):
    code = (
        f"forest = RandomForestRegressor({settings}, random_state=42)\n"
        "forest_predictions = forest.fit(X, y).predict(X_test)"
    )
    assert faults("tree-and-forest", forest_predictions=code) == [fault]


def test_a_trustworthy_map_of_standardized_pixels_is_refused():
    code = (
        "from sklearn.manifold import trustworthiness\n"
        "from sklearn.preprocessing import scale\n"
        "digit_tsne_map = TSNE(random_state=0).fit_transform(scale(X))\n"
        "assert trustworthiness(X, digit_tsne_map) >= 0.95"
    )
    assert faults("digit-maps", digit_tsne_map=code) == ["wrong"]
