r"""# Lab: a tree, its pruning and a forest

Predict how far diabetes progresses in a year. Grow a regression tree, prune it by
cross-validation, and see whether a random forest does better.

`tree_features` is a `DataFrame` with a row for each of your 300 training patients. Its columns are
`age`, `sex`, body mass index (`bmi`), blood pressure (`bp`) and six blood measurements (`s1` to
`s6`), all unscaled. `tree_target` is a `Series` that measures each patient's disease a year later.
`tree_test_features` and `tree_test_target` hold 120 more patients, kept for testing. The rows are
already shuffled, so keep them in the order given.

The data are from Efron, Hastie, Johnstone and Tibshirani (2004), "Least Angle Regression", *Annals
of Statistics* 32, 407-499, by way of scikit-learn's `load_diabetes`.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeRegressor, plot_tree

from grader import checked, claim, drawn, lab, mistake, require, written

ALPHAS = [0, 30, 60, 120, 240, 480]
SMALLEST_LEAF = 10


@lab(difficulty=3)
def tree_and_forest(rng):
    patients = load_diabetes(as_frame=True, scaled=False).frame.sample(frac=1, random_state=rng)
    patients.index = pd.Index([f"patient{row:03}" for row in patients.index], name="patient")
    target = patients.pop("target").rename("progression")
    tree_features, tree_target, others = patients.iloc[:300], target.iloc[:300], patients.iloc[300:]

    # No seed may decide between two splits, and no rounding the side of a test patient.
    parts = [slice(None), *(fit for fit, _ in KFold(5).split(tree_features))]
    require(not any(has_ties(tree_features.iloc[rows], tree_target.iloc[rows]) for rows in parts))
    tree_test_features = others[~is_on_threshold(grown(tree_features, tree_target), others)][:120]
    tree_test_target = target[tree_test_features.index]
    require(len(tree_test_target) == 120)

    errors = fold_errors(tree_features, tree_target).mean()
    best, second = errors.nsmallest(2)
    require(second > 1.01 * best and errors[0] > 1.01 * best)
    return tree_features, tree_target, tree_test_features, tree_test_target


def grown(features, target, alpha=0):
    tree = DecisionTreeRegressor(min_samples_leaf=SMALLEST_LEAF, ccp_alpha=alpha, random_state=0)
    return tree.fit(np.asarray(features), np.asarray(target))


def predicted(model, features):
    return pd.Series(model.predict(features.to_numpy()), features.index)


def squared_error(predictions, target):
    return np.mean((np.asarray(predictions) - np.asarray(target)) ** 2)


def split_gains(features, target, smallest=1):
    """The drop in RSS of each cut (a row) of each feature (a column), or 0 if it is not allowed."""
    features, target, count = np.asarray(features), np.asarray(target), len(target)
    order = features.argsort(axis=0)
    sums = (target - target.mean())[order].cumsum(axis=0)[:-1]
    left = np.arange(1, count)[:, None]
    is_cut = np.diff(np.sort(features, axis=0), axis=0) > 0
    is_allowed = is_cut & (np.minimum(left, count - left) >= smallest)
    return is_allowed * sums**2 * count / (left * (count - left))


def has_ties(features, target):
    """Whether some node of the large tree has two best splits."""
    tree, features, target = grown(features, target), features.to_numpy(), target.to_numpy()
    reached = tree.decision_path(features).toarray().T > 0
    nodes = reached[tree.tree_.children_left >= 0]
    gains = (split_gains(features[rows], target[rows], SMALLEST_LEAF) for rows in nodes)
    return any((each > each.max() * (1 - 1e-7)).sum() > 1 for each in gains)


def is_on_threshold(tree, features):
    """For each row, whether it meets a threshold exactly on its way down."""
    features, nodes = features.to_numpy(), tree.tree_
    splits_passed = (tree.decision_path(features).toarray() > 0) & (nodes.children_left >= 0)
    is_close = np.abs(features[:, nodes.feature] - nodes.threshold) < 2e-5
    return (splits_passed & is_close).any(axis=1)


def fold_errors(features, target):
    """A row for each fold, and a column for each alpha."""
    features, target = features.to_numpy(), target.to_numpy()

    def error(alpha, fit, held):
        tree = grown(features[fit], target[fit], alpha)
        return squared_error(tree.predict(features[held]), target[held])

    rows = [[error(alpha, *fold) for alpha in ALPHAS] for fold in KFold(5).split(features)]
    return pd.DataFrame(rows, columns=ALPHAS)


def forest(features, target, **changes):
    model = RandomForestRegressor(300, max_features=3, random_state=42).set_params(**changes)
    return model.fit(features.to_numpy(), target)


@checked(points=2)
def tree_root_gains(tree_features, tree_target):
    """Try every first question

    For each feature, find the threshold that splits the 300 training patients with the smallest
    RSS. Here a side may be of any size. Let `tree_root_gains` hold ten numbers, in the order of the
    columns: the RSS with no split, minus the RSS after that feature's best split.
    """
    return pd.Series(split_gains(tree_features, tree_target).max(axis=0), tree_features.columns)


@mistake(
    "This is the RSS that is left after each split.",
    hint="Subtract it from the root's RSS.",
    misconception="related-result-will-do",
)
def rss_left_at_root(tree_features, tree_target):
    total = len(tree_target) * tree_target.var(ddof=0)
    return total - split_gains(tree_features, tree_target).max(axis=0)


@mistake(
    "These are drops in the mean squared error, which scikit-learn calls impurity.",
    hint="RSS is a sum. Multiply by the number of rows.",
    misconception="sum-mean-or-share",
)
def root_gains_per_row(tree_features, tree_target):
    return split_gains(tree_features, tree_target).max(axis=0) / len(tree_target)


@claim
def tree_root_feature(tree_root_gains):
    """Read your gains

    By these gains, which feature should be asked first? Let `tree_root_feature` be its name.
    """
    return set(tree_root_gains.index[tree_root_gains == tree_root_gains.max()])


@mistake(
    "That feature lowers the RSS the least.",
    hint="A larger gain is better.",
    misconception="direction-is-obvious",
)
def weakest_root_feature(tree_root_gains):
    return tree_root_gains.idxmin()


@checked(points=2)
def tree_predictions(tree_features, tree_target, tree_test_features):
    """Grow a large tree

    Grow a regression tree on the training patients. Take the split with the smallest RSS among
    those that leave at least 10 patients on each side, until no node can be split. A threshold lies
    midway between two neighboring values in its node. In scikit-learn, this is
    `DecisionTreeRegressor(min_samples_leaf=10)`.

    Let `tree_predictions` hold its predictions for the 120 test patients.
    """
    return predicted(grown(tree_features, tree_target), tree_test_features)


@mistake(
    "The tree was grown on the test patients too, so it has seen their answers.",
    hint="Fit to `tree_features` and `tree_target` alone.",
    misconception="any-rows-can-test",
)
def tree_grown_on_all(tree_features, tree_target, tree_test_features, tree_test_target):
    features = pd.concat([tree_features, tree_test_features])
    tree = grown(features, pd.concat([tree_target, tree_test_target]))
    return predicted(tree, tree_test_features)


@mistake(
    "These are predictions for the training patients.",
    hint="Predict from `tree_test_features`.",
    misconception="any-rows-can-test",
)
def tree_predicts_training(tree_features, tree_target):
    return predicted(grown(tree_features, tree_target), tree_features)


@checked(points=2, tolerance=0.02)
def tree_cv_errors(tree_features, tree_target):
    r"""Cross-validate the pruning

    Pruning keeps the subtree with the smallest $\mathrm{RSS} / n + \alpha \lvert T \rvert$, for $n$
    rows and $\lvert T \rvert$ leaves. This $\alpha$ is scikit-learn's `ccp_alpha`. Try 0, 30, 60,
    120, 240 and 480.

    Cut the training rows into five consecutive folds of 60, with no shuffling. For each fold, grow
    a tree as before on the other four, prune it, and take its mean squared error on that fold. Let
    `tree_cv_errors` hold six numbers: the mean of the five errors for each $\alpha$, in that order.
    """
    return fold_errors(tree_features, tree_target).mean().to_numpy()


@mistake(
    "These are training errors, which always favor the largest tree.",
    hint="Measure each tree on the fold that it was not grown on.",
    misconception="zero-training-error-good",
)
def pruned_by_training_error(tree_features, tree_target):
    trees = (grown(tree_features, tree_target, alpha) for alpha in ALPHAS)
    return [squared_error(predicted(tree, tree_features), tree_target) for tree in trees]


@mistake(
    "The errors are negative. scikit-learn negates them, so that a higher score is always better.",
    hint="Change the sign.",
    misconception="direction-is-obvious",
)
def tree_errors_negated(tree_features, tree_target):
    return -fold_errors(tree_features, tree_target).mean().to_numpy()


@mistake(
    "The errors of the five folds were added up.",
    hint="Take their mean.",
    misconception="sum-mean-or-share",
)
def tree_errors_summed(tree_features, tree_target):
    return fold_errors(tree_features, tree_target).sum().to_numpy()


@claim
def tree_alpha(tree_cv_errors):
    r"""Choose the pruning

    Which of the six values of $\alpha$ has the lowest cross-validated error? Let `tree_alpha` be
    that value.
    """
    return {ALPHAS[place] for place in np.flatnonzero(tree_cv_errors == tree_cv_errors.min())}


@mistake(
    "This is the place of the best value in the list.",
    hint="Look up the value at that place.",
    misconception="position-is-value",
)
def place_of_tree_alpha(tree_cv_errors):
    return int(tree_cv_errors.argmin())


@checked(points=2)
def forest_predictions(tree_features, tree_target, tree_test_features):
    """Grow a random forest

    Grow 300 regression trees to full depth, with no smallest leaf size, each on a bootstrap sample
    of the training patients. Let each split choose among 3 features drawn at random. Let
    `forest_predictions` hold the trees' mean prediction for each of the 120 test patients.

    Use scikit-learn's `RandomForestRegressor` with `random_state=42`, on the rows and columns as
    given, and do not round. Another seed moves the predictions about as much as a wrong setting
    does, so only the forest of this seed passes.
    """
    return predicted(forest(tree_features, tree_target), tree_test_features)


@mistake(
    "Every split could choose among all ten features. That is bagging, whose trees are more alike.",
    hint="scikit-learn's regression forest does this unless you set `max_features`.",
    misconception="familiar-version-applies",
)
def forest_is_bagging(tree_features, tree_target, tree_test_features):
    return predicted(forest(tree_features, tree_target, max_features=None), tree_test_features)


@mistake(
    "This forest has 100 trees, which is scikit-learn's default.",
    hint="Set `n_estimators`.",
    misconception="familiar-version-applies",
)
def forest_of_default_size(tree_features, tree_target, tree_test_features):
    return predicted(forest(tree_features, tree_target, n_estimators=100), tree_test_features)


@mistake(
    "Each leaf still holds at least 10 patients. A forest grows its trees to full depth, and "
    "lowers their variance by averaging.",
    hint="Leave `min_samples_leaf` at 1.",
    misconception="familiar-version-applies",
)
def forest_of_large_leaves(tree_features, tree_target, tree_test_features):
    model = forest(tree_features, tree_target, min_samples_leaf=SMALLEST_LEAF)
    return predicted(model, tree_test_features)


@mistake(
    "The forest was grown on the test patients too, so it has seen their answers.",
    hint="Fit to `tree_features` and `tree_target` alone.",
    misconception="any-rows-can-test",
)
def forest_grown_on_all(tree_features, tree_target, tree_test_features, tree_test_target):
    features = pd.concat([tree_features, tree_test_features])
    model = forest(features, pd.concat([tree_target, tree_test_target]))
    return predicted(model, tree_test_features)


@checked
def tree_test_errors(
    tree_predictions,
    tree_alpha,
    forest_predictions,
    tree_features,
    tree_target,
    tree_test_features,
    tree_test_target,
):
    """Test all three

    Prune the large tree of all 300 training patients with your `tree_alpha`. Let `tree_test_errors`
    hold three mean squared errors on the test patients: of the large tree, of the pruned tree and
    of your forest, in that order.
    """
    pruned = predicted(grown(tree_features, tree_target, tree_alpha), tree_test_features)
    models = tree_predictions, pruned, forest_predictions
    return [squared_error(each, tree_test_target) for each in models]


@mistake(
    "These are the square roots of the mean squared errors.",
    hint="Do not take the root.",
    misconception="squares-are-optional",
)
def tree_errors_rooted(
    tree_predictions,
    tree_alpha,
    forest_predictions,
    tree_features,
    tree_target,
    tree_test_features,
    tree_test_target,
):
    pruned = predicted(grown(tree_features, tree_target, tree_alpha), tree_test_features)
    models = tree_predictions, pruned, forest_predictions
    return [squared_error(each, tree_test_target) ** 0.5 for each in models]


@drawn(points=2)
def pruned_tree_plot(tree_features, tree_target, tree_alpha):
    """Draw the pruned tree

    Show the feature and the threshold of each split, and the prediction of each leaf.
    """
    _, ax = plt.subplots(figsize=(11, 6))
    tree = grown(tree_features, tree_target, tree_alpha)
    plot_tree(tree, feature_names=[*tree_features], impurity=False, precision=2, fontsize=7, ax=ax)


@mistake("The tree shown is not the one pruned with `tree_alpha`.")
def wrong_tree_drawn(): ...


@mistake("The features have no names, or the thresholds and predictions cannot be read.")
def tree_unreadable(): ...


@written(points=3)
def tree_or_forest():
    r"""Choose a model

    In a paragraph: how do your three test errors compare, and why? Say what pruning and averaging
    each do to bias and variance. Why was $\alpha$ chosen by cross-validation, and not on the
    training error or the test patients? When would you still prefer the pruned tree to the forest?
    """


@mistake("The comparison does not use the student's own test errors.")
def tree_errors_unused(): ...


@mistake(
    "A lower training error is taken as a sign of a better tree.",
    misconception="zero-training-error-good",
)
def training_fit_trusted(): ...


@mistake(
    "The forest is said to work by lowering bias, or by trees that correct one another in turn.",
    misconception="bagging-equals-boosting",
)
def forest_as_boosting(): ...


@mistake("The answer misses that tuning on the test patients makes the test error too hopeful.")
def tree_tuned_on_test(): ...
