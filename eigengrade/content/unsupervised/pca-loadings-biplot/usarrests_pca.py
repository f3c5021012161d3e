r"""# Lab: principal components of USArrests

Find the directions in which the US states of 1973 differ most, draw them, and say what they mean.

`arrests` is a `DataFrame` with a row for each of your 45 states. `Murder`, `Assault` and `Rape`
count arrests per 100,000 residents, and `UrbanPop` is the percentage who live in urban areas. The
figures are from the World Almanac and the Statistical Abstract of the United States, both of 1975.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from grader import alternative, checked, claim, drawn, lab, mistake, written

COMPONENTS = ["PC1", "PC2", "PC3", "PC4"]


@lab(difficulty=1)
def usarrests_pca(rng, usarrests):
    arrests = usarrests.set_index("State").sample(45, random_state=rng).sort_index()
    return arrests


def decomposed(table):
    """The singular values and the directions, a row each."""
    return np.linalg.svd(table - table.mean(), full_matrices=False)[1:]


@checked
def scaled(arrests):
    """Put the columns on one scale

    Look at `arrests.var()`, and then standardize each column to mean 0 and standard deviation 1.
    Call the result `scaled`. The divisor may be $n$ or $n - 1$. Do not round the values.
    """
    return (arrests - arrests.mean()) / arrests.std(ddof=0)


@alternative
def scaled_with_n_minus_one(arrests):
    return (arrests - arrests.mean()) / arrests.std(ddof=1)


@mistake(
    "The columns are centered, but not scaled. `Assault` has by far the largest variance, so it "
    "would decide the first component alone.",
    hint="Divide each column by its own standard deviation.",
    misconception="pca-unit-free",
)
def only_centered(arrests):
    return arrests - arrests.mean()


@mistake(
    "These are the raw numbers. PCA depends on the units of each column.",
    hint="Subtract each column's mean, and divide by its standard deviation.",
    misconception="pca-unit-free",
)
def not_scaled(arrests):
    return arrests


@mistake(
    "The columns run from 0 to 1, but their variances still differ.",
    hint="Scale by the standard deviation, and not by the range.",
    misconception="same-range-same-variance",
)
def scaled_by_range(arrests):
    return (arrests - arrests.min()) / (arrests.max() - arrests.min())


@mistake(
    "The columns were divided by their variances.",
    hint="Take the square root first.",
    misconception="squares-are-optional",
)
def divided_by_variance(arrests):
    return (arrests - arrests.mean()) / arrests.var()


@checked(points=2, up_to="column signs")
def loadings(scaled):
    r"""Find the loadings

    Run PCA on `scaled`, and keep all four components. Let `loadings` be the $4 \times 4$ table with
    a row for each variable and a column of length 1 for each component, the strongest first.
    Do not round them.
    """
    return pd.DataFrame(decomposed(scaled)[1].T, scaled.columns, COMPONENTS)


@mistake(
    "The components are in the rows. That is how `Vt` holds them, but here each must be a column.",
    hint="Transpose it.",
    misconception="svd-returns-v",
)
def components_in_rows(scaled):
    return decomposed(scaled)[1]


# Only the signs of columns are free, and scikit-learn gives these rows other signs than NumPy does.
@mistake(
    "This is `components_` as it comes, with a row for each component. Here each component must be "
    "a column.",
    hint="Use `components_.T`.",
    misconception="svd-returns-v",
)
def components_not_transposed(scaled):
    return np.array([row * np.sign(max(row, key=abs)) for row in decomposed(scaled)[1]])


@mistake(
    "These are the loadings of the unscaled data, where `Assault` outweighs the rest.",
    hint="Fit to `scaled`, and not to `arrests`.",
    misconception="pca-unit-free",
)
def loadings_of_raw_data(arrests):
    return decomposed(arrests)[1].T


@mistake(
    "The weakest component comes first.",
    hint="`eigh` sorts its eigenvalues upward.",
    misconception="solver-sorts-for-you",
)
def weakest_first(scaled):
    return decomposed(scaled)[1][::-1].T


@mistake(
    "These are the scores, which have a row for each state. Loadings have one for each variable.",
    misconception="loadings-are-scores",
)
def scores_as_loadings(scaled):
    return scaled.to_numpy() @ decomposed(scaled)[1].T


@checked
def scores(scaled, loadings):
    """Project the states

    Let `scores` have a row for each state, and a column for each of your four components. Do not
    round them.
    """
    return scaled @ loadings


@mistake(
    "The raw numbers were projected. The loadings belong to the standardized columns.",
    hint="Project `scaled`.",
    misconception="skip-centering",
)
def raw_data_projected(arrests, loadings):
    return arrests @ loadings


@mistake(
    "The scores are whitened: every column has variance 1, so none shows how much its component "
    "explains.",
    hint="Leave `whiten` off, and do not divide the scores by their standard deviations.",
    misconception="whitening-always-helps",
)
def scores_whitened(scaled, loadings):
    return (scaled @ loadings) / (scaled @ loadings).std(ddof=1)


@mistake(
    "The scores were standardized after the projection. That whitens them, and hides how much each "
    "component explains.",
    hint="Standardize the variables only, and leave the scores as they come.",
    misconception="always-standardize",
)
def scores_standardized(scaled, loadings):
    return (scaled @ loadings) / (scaled @ loadings).std(ddof=0)


@mistake(
    "Every column has length 1, as in the `U` of the SVD. The scores have lost their spread.",
    hint="Multiply each column by its singular value.",
    misconception="unit-vectors-carry-size",
)
def scores_of_unit_length(scaled, loadings):
    return (scaled @ loadings) / np.linalg.norm(scaled @ loadings, axis=0)


@checked
def shares(scores):
    """Share out the variance

    Let `shares` hold the proportion of the variance that each of the four components explains.
    Do not round them.
    """
    return scores.var() / scores.var().sum()


@mistake(
    "These are shares of the standard deviations, or of the singular values.",
    hint="A variance goes with the square of a singular value.",
    misconception="singular-value-is-variance",
)
def shares_of_deviations(scores):
    return scores.std() / scores.std().sum()


# Shares mostly come from the fit itself, so these are recognized even after wrong scores.
@mistake(
    "These are running totals. Give each component's own share.", misconception="sum-mean-or-share"
)
def cumulative_shares(scaled):
    squares = decomposed(scaled)[0] ** 2
    return squares.cumsum() / squares.sum()


@mistake("These are percentages. Proportions add up to 1.", misconception="sum-mean-or-share")
def percentages(scores):
    return 100 * scores.var() / scores.var().sum()


@claim
def extreme_state(scores):
    """Read your scores

    Which state is most extreme on your first component, that is, farthest from 0 in either
    direction? Let `extreme_state` be its name.
    """
    return scores["PC1"].abs().idxmax()


@mistake(
    "That state is at one end, but the one at the other end is farther out. The sign of a "
    "component is arbitrary.",
    hint="Compare absolute values.",
    misconception="sign-flip-is-error",
)
def other_end(scores):
    ends = scores["PC1"].agg(["idxmin", "idxmax"])
    return scores["PC1"][ends].abs().idxmin()


@claim
def second_variable(loadings):
    """Read your loadings

    Which variable weighs most in your second component? Let `second_variable` be its name.
    """
    return loadings["PC2"].abs().idxmax()


@drawn(points=2)
def biplot(scores, loadings):
    """Draw the biplot

    Show the states as named points on the first two components, and the variables as named arrows.
    Label the axes.
    """
    _, ax = plt.subplots(figsize=(7, 6))
    ax.scatter(scores["PC1"], scores["PC2"], s=10)
    for state, row in scores.iterrows():
        ax.annotate(state, (row["PC1"], row["PC2"]), fontsize=7)
    for variable, row in (3 * loadings).iterrows():
        ax.arrow(0, 0, row["PC1"], row["PC2"], color="tab:red", head_width=0.06)
        ax.annotate(variable, (row["PC1"], row["PC2"]), color="tab:red")
    ax.set(xlabel="PC1", ylabel="PC2")


@mistake("The arrows of the variables, or the points of the states, are missing.")
def half_a_biplot(): ...


@mistake("Points, arrows or axes have no names.")
def biplot_unlabeled(): ...


@mistake(
    "The arrows and the points disagree in sign: one of them was flipped without the other.",
    misconception="flip-one-side",
)
def one_side_flipped(): ...


@drawn
def scree_plot(shares):
    """Draw the scree plot

    Plot each component's share of the variance against its number, with the running total.
    """
    _, ax = plt.subplots()
    ax.plot([1, 2, 3, 4], shares, "o-", label="Each")
    ax.plot([1, 2, 3, 4], shares.cumsum(), "o-", label="Running total")
    ax.set(xlabel="Component", ylabel="Share of the variance", xticks=[1, 2, 3, 4])
    ax.legend()


@mistake("The shares or their running total are missing, or the axes have no labels.")
def scree_incomplete(): ...


@written(points=3)
def interpretation():
    """Say what it means

    In a paragraph: what does each of the first two components measure, and how do you know? How
    many components would you keep, and why? A classmate's first component has the opposite sign to
    yours. What follows from that?
    """


@mistake("A component is not explained by its loadings.")
def loadings_unused(): ...


@mistake(
    "The opposite sign is taken for an error. A direction and its opposite are the same component.",
    misconception="sign-flip-is-error",
)
def sign_as_error(): ...


@mistake(
    "A fixed percentage is given as the only reason for the number of components.",
    misconception="magic-pve-threshold",
)
def fixed_threshold(): ...


@mistake(
    "A state is said to be high in a variable because its point lies near the arrow's tip.",
    misconception="arrow-point-distance",
)
def near_the_tip(): ...
