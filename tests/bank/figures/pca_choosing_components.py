import numpy as np

from grader.reference.pca import pve, standardize
from tests.bank.quoted import figures, usarrests


@figures("two-components-r-squared")
def two_components():
    shares = pve(standardize(usarrests()), 4)
    kept = shares[:2].sum()
    percents = [1 - kept, shares[1] / kept, 0.9 - kept]
    return [*(f"{s:.3f}" for s in shares), f"{kept:.2f}", *(round(100 * p) for p in percents)]


@figures("third-pve-from-residuals")
def third_pve():
    total, two, three = 800, 200, 120
    gain = two - three
    shares = gain / total, 1 - three / total, gain / two, three / total
    return [gain, *(f"{share:.2f}" for share in shares)]


@figures("scree-without-a-bend")
def no_bend():
    a, b, c = range(16, 8, -1), range(40, 0, -10), [38, 32, 6, 5, 5, 5, 5, 4]
    assert sum(a) == sum(b) == sum(c) == 100
    return [*a, *b, *c, sum(b[:3])]


@figures("kaiser-after-unit-change")
def unit_change():
    eigenvalues = np.array([900, 300, 40, 8, 2])
    assert (eigenvalues / 100**2 < 1).all()
    return [e // 100 for e in eigenvalues if e > 100]


@figures("response-along-last-component", given=["0.98"])
def last_component():
    eigenvalues, axes = np.linalg.eigh([[1, 0.98], [0.98, 1]])
    assert np.isclose(axes[:, 0].sum(), 0)
    return [*(f"{e:.2f}" for e in eigenvalues), round(100 * eigenvalues[1] / eigenvalues.sum())]


@figures("aic-borrowed-for-components")
def borrowed_aic():
    rng, n, counts = np.random.default_rng(0), 100, np.arange(1, 6)
    X = 5 * rng.normal(size=(n, 2)) @ rng.normal(size=(2, 6)) + rng.normal(size=(n, 6))
    for table, penalty in (X, 2), (standardize(X), 2), (standardize(X), np.log(n)):
        left = 1 - pve(table, 5).cumsum()
        assert counts[np.argmin(n * np.log(left) + penalty * counts)] == 5
    return [5]
