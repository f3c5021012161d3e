r"""# Lab: filling the gaps in USArrests

Fill in missing cells by matrix completion, and find out which rank fills them best.

`with_gaps` is a `DataFrame` with a row for each of your 45 US states. In 20 of the rows, one cell
was masked at random and is `NaN`. `without_gaps` is the same table with nothing masked. Use it only
to score your fills. Keep the order of the rows and columns throughout.

`Murder`, `Assault` and `Rape` count arrests per 100,000 residents in 1973, and `UrbanPop` is the
percentage who live in urban areas. The figures are from the World Almanac and the Statistical
Abstract of the United States, both of 1975. The experiment is adapted from ISLP §12.3.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from grader import alternative, checked, claim, drawn, lab, mistake, require, written

RANKS, ROUNDS = range(4), 30


@lab(difficulty=2)
def usarrests_completion(rng, usarrests):
    without_gaps = usarrests.set_index("State").sample(45, random_state=rng).sort_index()
    masked = np.zeros(without_gaps.shape, bool)
    masked[rng.choice(45, 20, replace=False), np.arange(20) % 4] = True
    with_gaps = without_gaps.mask(masked)
    spreads = column_spreads(with_gaps)
    for right in (spreads, spreads_with_n(with_gaps)):  # A look at the masked cells must show.
        require((without_gaps.std() - right).abs().max() > 0.2)
    require((without_gaps.std() - spreads_after_filling(with_gaps)).abs().max() > 0.2)
    start = mean_filled(with_gaps, spreads)
    shift = centered_every_round(with_gaps, start) - completed_table(with_gaps, start)
    require(shift.abs().max(axis=None) > 0.005)
    errors = masked_errors(with_gaps, without_gaps, spreads, start)
    best, second = errors.sort_values().index[:2]
    require(best in (1, 2) and errors[second] - errors[best] > 0.02)
    return with_gaps, without_gaps


def standardized(table, with_gaps, spreads):
    return (table - with_gaps.mean()) / spreads


def approximation(table, rank):
    u, d, vt = np.linalg.svd(table, full_matrices=False)
    return u[:, :rank] * d[:rank] @ vt[:rank]


def complete(start, with_gaps, rank, rounds=ROUNDS, fit=approximation):
    cells, gaps = start.to_numpy(), with_gaps.isna().to_numpy()
    for _ in range(rounds):
        cells = np.where(gaps, fit(cells, rank), cells)
    return pd.DataFrame(cells, start.index, start.columns)


def centered_approximation(table, rank):
    means = table.mean(axis=0)
    return approximation(table - means, rank) + means


def rmse(differences, cells):
    return np.sqrt(np.mean(np.asarray(differences)[np.asarray(cells)] ** 2))


def fill_errors(truth, start, with_gaps, cells):
    return pd.Series([rmse(complete(start, with_gaps, rank) - truth, cells) for rank in RANKS])


def fit_errors(start, with_gaps, cells, rounds=ROUNDS):
    tables = [complete(start, with_gaps, rank, rounds) for rank in RANKS]
    return pd.Series([rmse(tables[m] - approximation(tables[m], m), cells) for m in RANKS])


@checked
def column_spreads(with_gaps):
    """Measure what you can see

    Let `column_spreads` hold the standard deviation of each of the four columns of `with_gaps`,
    from its $n$ observed cells alone. The divisor may be $n$ or $n - 1$.
    """
    return with_gaps.std(ddof=1)


@alternative
def spreads_with_n(with_gaps):
    return with_gaps.std(ddof=0)


@mistake(
    "These come from the full table. The masked cells must stay out of every fitting step, and "
    "scaling is one.",
    hint="Use `with_gaps`.",
    misconception="fit-before-split",
)
def spreads_of_full_table(without_gaps):
    return without_gaps.std()


@mistake(
    "The gaps were filled with means first, which makes each column look less spread out.",
    hint="Skip the gaps, as `DataFrame.std` and `np.nanstd` do.",
    misconception="mean-fill-enough",
)
def spreads_after_filling(with_gaps):
    return with_gaps.fillna(with_gaps.mean()).std()


@mistake("These are variances.", hint="Take the square root.", misconception="squares-are-optional")
def variances_as_spreads(with_gaps):
    return with_gaps.var()


@checked
def mean_filled(with_gaps, column_spreads):
    r"""Start from the means

    From each column of `with_gaps`, subtract the mean of its observed cells, and divide by its
    entry in `column_spreads`. Then fill each gap with its column's mean on this new scale. Call the
    $45 \times 4$ result `mean_filled`.
    """
    return standardized(with_gaps, with_gaps, column_spreads).fillna(0)


@mistake(
    "The gaps were set to 0 in the original units, which is far below the mean.",
    hint="Standardize first. Only then is the mean 0.",
    misconception="zero-means-nothing",
)
def zeros_before_scaling(with_gaps, column_spreads):
    return standardized(with_gaps.fillna(0), with_gaps, column_spreads)


@mistake(
    "The gaps hold the means, but the table is still in its original units.",
    hint="Center and scale it, or `Assault` will decide the fit alone.",
    misconception="pca-unit-free",
)
def filled_in_raw_units(with_gaps):
    return with_gaps.fillna(with_gaps.mean())


@mistake(
    "The table was standardized after it was filled, so the guesses changed the scale.",
    hint="Divide by your `column_spreads`.",
    misconception="any-version-of-the-data",
)
def scaled_after_filling(with_gaps):
    filled = with_gaps.fillna(with_gaps.mean())
    return (filled - filled.mean()) / filled.std(ddof=0)


@checked
def after_one_round(with_gaps, mean_filled):
    r"""Do one round

    A round at rank $M$ takes the best approximation of rank $M$ to the table, by its SVD, and
    copies it into the gaps. It does not center or scale again. Let `after_one_round` be the
    $45 \times 4$ table that one round at rank 1 makes of `mean_filled`.
    """
    return complete(mean_filled, with_gaps, 1, rounds=1)


@mistake(
    "Every cell was replaced. The observed cells are the evidence, and must stay as they are.",
    hint="Copy only where `with_gaps` is `NaN`.",
    misconception="overwrite-observed",
)
def every_cell_replaced(mean_filled):
    return approximation(mean_filled, 1)


@mistake(
    "The observed cells were replaced, and the gaps were not.",
    hint="Invert your mask.",
    misconception="any-summary-will-do",
)
def mask_inverted(with_gaps, mean_filled):
    return mean_filled.where(with_gaps.isna(), approximation(mean_filled, 1))


@mistake(
    "The singular value was left out, so the fills are far too small.",
    hint="The approximation is $d_1 u_1 v_1^T$.",
    misconception="unit-vectors-carry-size",
)
def singular_value_dropped(with_gaps, mean_filled):
    u, _, vt = np.linalg.svd(mean_filled, full_matrices=False)
    return mean_filled.mask(with_gaps.isna(), np.outer(u[:, 0], vt[0]))


@checked(points=2)
def completed_table(with_gaps, mean_filled):
    r"""Repeat it

    Start from `mean_filled`, and do 30 rounds at rank 1, each on the result of the last. Let
    `completed_table` be the $45 \times 4$ result, still on the standardized scale. Write this as a
    function of the rank, since you will need other ranks next.
    """
    return complete(mean_filled, with_gaps, 1)


@mistake(
    "This is the table after one round.",
    hint="Take each SVD of the latest table, and find the gaps once, before the loop.",
    misconception="variables-stay-current",
)
def never_moved_on(with_gaps, mean_filled):
    return complete(mean_filled, with_gaps, 1, rounds=1)


@mistake(
    "This is the approximation itself. The completed table keeps its observed cells.",
    hint="Return the table that you copy into.",
    misconception="overwrite-observed",
)
def approximation_returned(with_gaps, mean_filled):
    return approximation(complete(mean_filled, with_gaps, 1), 1)


@mistake(
    "The columns were centered again in each round, which solves a different problem.",
    hint="`PCA` centers whatever it is given. Use `np.linalg.svd`.",
    misconception="familiar-version-applies",
)
def centered_every_round(with_gaps, mean_filled):
    return complete(mean_filled, with_gaps, 1, fit=centered_approximation)


@checked(points=2)
def masked_errors(with_gaps, without_gaps, column_spreads, mean_filled):
    """Score the fills

    Complete the table at ranks 0, 1, 2 and 3, each time with exactly 30 rounds from `mean_filled`.
    The approximation of rank 0 is all zeros, so it leaves the means in the gaps.

    Standardize `without_gaps` by the observed means of `with_gaps` and your `column_spreads`. Let
    `masked_errors` hold four numbers, in order of rank: the RMSE between the fills and these true
    values, over the 20 masked cells.
    """
    truth = standardized(without_gaps, with_gaps, column_spreads)
    return fill_errors(truth, mean_filled, with_gaps, with_gaps.isna())


@mistake(
    "The mean runs over all 180 cells. The observed ones have no error, and flatter the result.",
    hint="Average over the 20 masked cells.",
    misconception="any-rows-can-test",
)
def averaged_over_all_cells(with_gaps, without_gaps, column_spreads, mean_filled):
    truth = standardized(without_gaps, with_gaps, column_spreads)
    return fill_errors(truth, mean_filled, with_gaps, without_gaps.notna())


@mistake(
    "These are mean squared errors.",
    hint="Take the square root.",
    misconception="squares-are-optional",
)
def root_not_taken(with_gaps, without_gaps, column_spreads, mean_filled):
    return masked_errors(with_gaps, without_gaps, column_spreads, mean_filled) ** 2


@mistake(
    "The fills are standardized, but the true values are in their original units.",
    hint="Put `without_gaps` on the scale of `mean_filled`.",
    misconception="any-version-of-the-data",
)
def truth_in_raw_units(with_gaps, without_gaps, mean_filled):
    return fill_errors(without_gaps, mean_filled, with_gaps, with_gaps.isna())


@checked
def observed_errors(with_gaps, mean_filled):
    """Score the fit

    Take each of those four completed tables, and its best approximation of the same rank. Let
    `observed_errors` hold four numbers, in order of rank: the RMSE between the table and its
    approximation, over the 160 observed cells.
    """
    return fit_errors(mean_filled, with_gaps, with_gaps.notna())


@alternative
def fit_of_last_round(with_gaps, mean_filled):
    return fit_errors(mean_filled, with_gaps, with_gaps.notna(), ROUNDS - 1)


@mistake(
    "The completed tables were compared with the observed values, which they always keep.",
    hint="Compare each table with its approximation.",
    misconception="any-rows-can-test",
)
def table_against_itself():
    return np.zeros(len(RANKS))


@mistake(
    "The mean runs over all 180 cells. The gaps were copied from the approximation, so they fit it "
    "almost perfectly.",
    hint="Average over the 160 observed cells.",
    misconception="any-summary-will-do",
)
def gaps_counted_as_fit(with_gaps, mean_filled):
    return fit_errors(mean_filled, with_gaps, np.ones(with_gaps.shape, bool))


@claim
def best_rank(masked_errors):
    """Choose the rank

    On your evidence, which rank is best for filling in cells that are missing? Let `best_rank` be
    0, 1, 2 or 3.
    """
    return int(np.argmin(masked_errors))


@mistake(
    "That rank fits the observed cells best, as the highest rank is bound to.",
    hint="Judge by cells that the fit has not seen.",
    misconception="monotone-means-correct",
)
def best_on_observed_cells():
    return 3


@mistake(
    "Rank 0 fills in the column means. On your masked cells, another rank does better.",
    misconception="mean-fill-enough",
)
def means_preferred():
    return 0


@drawn(points=2)
def error_curves(masked_errors, observed_errors):
    """Draw both errors

    On one pair of labeled axes, plot `masked_errors` and `observed_errors` against the rank. Show
    which curve is which.
    """
    _, ax = plt.subplots()
    ax.plot(RANKS, masked_errors, "o-", label="Masked cells")
    ax.plot(RANKS, observed_errors, "o-", label="Observed cells")
    ax.set(xlabel="Rank", ylabel="RMSE", xticks=RANKS)
    ax.legend()


@mistake("A curve is missing, or is drawn against the wrong ranks.")
def curve_missing(): ...


@mistake("The curves or the axes have no labels.")
def curves_unlabeled(): ...


@drawn
def fills_against_truth(with_gaps, without_gaps, column_spreads, completed_table):
    """Draw the fills against the truth

    For the 20 masked cells, plot the fill in `completed_table` against the true value, both
    standardized. Add the line on which they are equal, and label the axes.
    """
    gaps = with_gaps.isna().to_numpy()
    truth = standardized(without_gaps, with_gaps, column_spreads)
    _, ax = plt.subplots()
    ax.scatter(truth.to_numpy()[gaps], completed_table.to_numpy()[gaps])
    ax.axline((0, 0), slope=1, color="gray")
    ax.set(xlabel="True value", ylabel="Fill at rank 1", aspect="equal")


@mistake("Observed cells are plotted too, or the line of equality or the axis labels are missing.")
def fills_plot_incomplete(): ...


@written(points=3)
def rank_argument():
    """Defend your rank

    In a paragraph: why do your two curves behave so differently as the rank rises? How much does
    your rank gain over the column means? A classmate with another mask chose another rank. How
    would you settle it? Would your errors still apply if states had withheld their worst figures?
    """


@mistake(
    "A close fit to the observed cells is taken as evidence of good fills, or the difference "
    "between the curves is not explained.",
    misconception="monotone-means-correct",
)
def fit_taken_for_fill(): ...


@mistake("The chosen rank's error is not compared with that of the column means.")
def no_baseline(): ...


@mistake(
    "One mask is taken to settle the rank. The errors should be averaged over many masks.",
    misconception="one-run-equals-mean",
)
def one_mask_trusted(): ...


@mistake(
    "Errors on randomly masked cells are assumed to hold for cells that were withheld on purpose.",
    misconception="missing-at-random-assumed",
)
def withheld_as_random(): ...
