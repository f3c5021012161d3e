import numpy as np

from grader.reference.pca import pca, pve, rebuild, standardize
from tests.bank.quoted import PEOPLE, figures, usarrests


def two_places(numbers):
    return [f"{number:.2f}" for number in np.ravel(numbers)]


@figures("name-the-usarrests-axes")
def usarrests_axes():
    components = pca(standardize(usarrests()), 2)[0]
    assert list(np.sign(rebuild(np.array([2, -2]), components))) == [1, 1, -1, 1]
    return two_places(components)


@figures("size-and-build-axes")
def size_and_build():
    return two_places(pca(PEOPLE, 2)[0])


@figures("meaning-of-a-negative-score", given=["0.6", "0.8"])
def negative_score():
    scores = np.array([[1, -7], [-5, -5], [-12, -16], [3, 4]]) @ [0.6, 0.8]
    assert np.allclose(scores, [-5, -7, -5 * 4, 5])
    return [round(score) for score in scores]


@figures("strongest-subject-from-scores", given=["0.5", "0.7", "0.1"])
def strongest_subject():
    components = np.array([[0.5, 0.5, 0.5, 0.5], [0.7, 0.1, -0.1, -0.7]])
    assert np.allclose(components @ components.T, np.eye(2))
    return [f"{z:.1f}" for z in rebuild(np.array([1, -2]), components)]


@figures("what-a-usarrests-biplot-tells")
def usarrests_biplot():
    kept = 100 * pve(standardize(usarrests()), 2).sum()
    return [round(kept), round(100 - kept)]


@figures("short-parallel-arrows")
def parallel_arrows():
    shown = 10 / 100
    hidden = 1 - shown
    return [*(f"{r:.1f}" for r in (shown, -hidden, shown - hidden, 1, 0)), *two_places(31 / 100)]


@figures("scores-as-inputs-to-neighbors")
def scores_as_inputs():
    variances = pca(PEOPLE, 2)[2]
    return [*two_places(variances), round(variances[0] / variances[1])]
