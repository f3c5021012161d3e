r"""# Lab: clustering the states of USArrests

Build trees of the US states under four linkages, cut them, and compare a cut with K-means.

`crime_table` is a `DataFrame` with a row for each of your 45 states. `Murder`, `Assault` and `Rape`
count arrests per 100,000 residents in 1973, and `UrbanPop` is the percentage who live in urban
areas. The figures are from the World Almanac and the Statistical Abstract of the United States,
both of 1975.

Use Euclidean distance throughout, and keep the states in their order. You may number clusters as
you like.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans

from grader import alternative, checked, claim, drawn, lab, mistake, require, written

LINKAGES = ["single", "average", "complete", "ward"]
K, HEIGHT = 4, 2.5


@lab(difficulty=2)
def usarrests_clusters(rng, usarrests):
    crime_table = usarrests.set_index("State").sample(45, random_state=rng).sort_index()
    table = z_scores(crime_table)
    for each in (table, z_scores_with_n_minus_one(crime_table)):
        require(np.abs(merge_heights(each) - HEIGHT).min() > 0.01)
    cuts = [cut(table, method) for method in LINKAGES]
    cuts += [cut(crime_table, "complete"), cut_in_leaf_order(table)]
    require(len({tuple(pd.factorize(each)[0]) for each in cuts}) == len(cuts))
    sizes = largest_clusters(table)
    require((sizes != largest_of_raw_data(crime_table)).any())
    require(wss(table, complete_cut(table)) > 1.03 * wss(table, kmeans_groups(table)))
    return crime_table


def cut(table, method):
    return pd.Series(fcluster(linkage(table, method), K, "maxclust"), table.index)


def kmeans(table):
    return pd.Series(KMeans(K, n_init=100, random_state=0).fit_predict(table), table.index)


def squared_distances(table, labels):
    """From each row to the mean of its cluster."""
    return ((table - table.groupby(np.asarray(labels)).transform("mean")) ** 2).sum(axis=1)


def wss(table, labels):
    return squared_distances(table, labels).sum()


def is_near_best(kmeans_groups, z_scores):
    least = wss(z_scores, kmeans(z_scores))
    return kmeans_groups.nunique() == K and wss(z_scores, kmeans_groups) <= 1.01 * least


@checked
def z_scores(crime_table):
    r"""Put the columns on one scale

    Standardize each column of `crime_table` to mean 0 and standard deviation 1. Call the
    $45 \times 4$ result `z_scores`. The divisor may be $n$ or $n - 1$.
    """
    return (crime_table - crime_table.mean()) / crime_table.std(ddof=0)


@alternative
def z_scores_with_n_minus_one(crime_table):
    return (crime_table - crime_table.mean()) / crime_table.std(ddof=1)


@mistake(
    "The columns are only centered. That changes no distance, so `Assault` still outweighs the "
    "rest.",
    hint="Divide each column by its own standard deviation.",
    misconception="looks-like-the-formula",
)
def centered_alone(crime_table):
    return crime_table - crime_table.mean()


@mistake(
    "The columns run from 0 to 1, but their variances still differ.",
    hint="Scale by the standard deviation, and not by the range.",
    misconception="same-range-same-variance",
)
def range_scaled(crime_table):
    return (crime_table - crime_table.min()) / (crime_table.max() - crime_table.min())


@checked(points=2, up_to="order")
def merge_heights(z_scores):
    """Build the tree

    Cluster the rows of `z_scores` with complete linkage. Let `merge_heights` hold the heights of
    the 44 merges, in any order.
    """
    return linkage(z_scores, "complete")[:, 2]


@mistake(
    "These are the heights of single linkage, which is SciPy's default.",
    hint='Pass `method="complete"`.',
    misconception="linkage-irrelevant",
)
def single_by_default(z_scores):
    return linkage(z_scores, "single")[:, 2]


@mistake(
    "These are the heights of Ward linkage, which is scikit-learn's default.",
    hint='Pass `linkage="complete"`.',
    misconception="linkage-irrelevant",
)
def ward_by_default(z_scores):
    return linkage(z_scores, "ward")[:, 2]


@mistake(
    "This is the tree of the unscaled data.",
    hint="Cluster `z_scores`.",
    misconception="any-version-of-the-data",
)
def heights_of_raw_data(crime_table):
    return linkage(crime_table, "complete")[:, 2]


@mistake(
    "A square table of distances was read as 45 observations of 45 features.",
    hint="Give `linkage` the data, or the flat array that `pdist` returns.",
    misconception="right-shape-is-enough",
)
def distances_as_features(z_scores):
    return linkage(pdist(squareform(pdist(z_scores))), "complete")[:, 2]


@claim
def clusters_at_height(merge_heights):
    """Read your tree

    How many clusters does a cut of your tree at height 2.5 leave? Let `clusters_at_height` be that
    number.
    """
    return int((merge_heights > HEIGHT).sum() + 1)


@mistake(
    "That is the number of merges above the cut.",
    hint="With no merge above the cut, there would still be one cluster.",
    misconception="boundaries-take-care-of-themselves",
)
def merges_above(merge_heights):
    return int((merge_heights > HEIGHT).sum())


@mistake(
    "That is the number of merges below the cut.",
    hint="You start with 45 clusters, and each merge leaves one fewer.",
    misconception="boundaries-take-care-of-themselves",
)
def merges_below(merge_heights):
    return int((merge_heights <= HEIGHT).sum())


@checked(up_to="labels")
def complete_cut(z_scores):
    """Cut it into four

    Cut the same tree into four clusters. Let `complete_cut` hold the cluster of each of the 45
    states.
    """
    return cut(z_scores, "complete")


@mistake(
    "This is the cut of Ward linkage, which is scikit-learn's default.",
    hint='Pass `linkage="complete"`.',
    misconception="linkage-irrelevant",
)
def ward_cut(z_scores):
    return cut(z_scores, "ward")


@mistake(
    "This is a cut of the unscaled data's tree.",
    hint="Cluster `z_scores`.",
    misconception="any-version-of-the-data",
)
def cut_of_raw_data(crime_table):
    return cut(crime_table, "complete")


@mistake(
    "The labels are in the order of the dendrogram's leaves, and not of the table's rows.",
    hint="Take them from `cut_tree` or `fcluster`, and not from the drawing.",
    misconception="color-is-cut",
)
def cut_in_leaf_order(z_scores):
    return cut(z_scores, "complete").to_numpy()[leaves_list(linkage(z_scores, "complete"))]


@checked
def largest_clusters(z_scores):
    """Change the linkage

    Build a tree of `z_scores` under each of single, average, complete and Ward linkage, and cut
    each into four clusters. Let `largest_clusters` hold four numbers, in that order: how many
    states are in the largest cluster of each cut.
    """
    return pd.Series({each: cut(z_scores, each).value_counts().max() for each in LINKAGES})


@mistake(
    "These sizes are from the unscaled data.",
    hint="Cluster `z_scores`.",
    misconception="any-version-of-the-data",
)
def largest_of_raw_data(crime_table):
    return largest_clusters(crime_table)


@mistake(
    "These are the sizes of the four clusters of complete linkage.",
    hint="Make four cuts, and take the largest size from each.",
    misconception="related-result-will-do",
)
def sizes_of_one_cut(z_scores):
    return complete_cut(z_scores).value_counts().to_numpy()


@checked(points=2, up_to="labels", accepts=is_near_best)
def kmeans_groups(z_scores):
    """Run K-means

    Run K-means on `z_scores` with $K = 4$, and keep the best of at least 50 starts. Let
    `kmeans_groups` hold the cluster of each state. Any four clusters pass if their within-cluster
    sum of squares (WSS) is within 1% of the least that we find.
    """
    return kmeans(z_scores)


@mistake(
    "These are the clusters of the unscaled data.",
    hint="Fit to `z_scores`.",
    misconception="any-version-of-the-data",
)
def kmeans_of_raw_data(crime_table):
    return kmeans(crime_table)


@mistake(
    "This is the cut of your tree. K-means finds four clusters with a lower WSS.",
    misconception="every-cut-optimal",
)
def cut_taken_for_best(z_scores):
    return complete_cut(z_scores)


@checked
def wss_of_both(z_scores, complete_cut, kmeans_groups):
    """Compare the two

    The WSS adds up the squared distance from each row of `z_scores` to the mean of its cluster. Let
    `wss_of_both` hold two numbers: the WSS of `complete_cut`, and then that of `kmeans_groups`.
    """
    return np.array([wss(z_scores, complete_cut), wss(z_scores, kmeans_groups)])


@mistake("The distances were added up without being squared.", misconception="squares-are-optional")
def distances_not_squared(z_scores, complete_cut, kmeans_groups):
    both = (complete_cut, kmeans_groups)
    return [np.sqrt(squared_distances(z_scores, each)).sum() for each in both]


@mistake("These are means over the states. The WSS is a sum.", misconception="sum-mean-or-share")
def wss_averaged(z_scores, complete_cut, kmeans_groups):
    return wss_of_both(z_scores, complete_cut, kmeans_groups) / len(z_scores)


@mistake(
    "The two numbers are the wrong way round.",
    hint="The cut's WSS comes first.",
    misconception="related-result-will-do",
)
def wss_swapped(z_scores, complete_cut, kmeans_groups):
    return wss_of_both(z_scores, kmeans_groups, complete_cut)


@drawn(points=3)
def two_dendrograms(z_scores):
    """Draw two dendrograms

    Draw the dendrograms of `z_scores` under complete and single linkage. Give each a title, name
    the leaves by state, and mark with a line a cut that leaves four clusters.
    """
    _, axes = plt.subplots(2, figsize=(9, 9), layout="constrained")
    for ax, method in zip(axes, ["complete", "single"], strict=True):
        merges = linkage(z_scores, method)
        height = merges[-K:, 2][:2].mean()
        dendrogram(merges, labels=list(z_scores.index), color_threshold=height, ax=ax)
        ax.axhline(height, color="gray", linestyle="--")
        ax.set(title=f"{method.title()} linkage", ylabel="Height")


@mistake("A dendrogram is missing, or is not of the standardized data under the linkage asked for.")
def dendrogram_missing(): ...


@mistake("The leaves have no state names, or nothing says which linkage is which.")
def dendrograms_unlabeled(): ...


@mistake("A cut is not marked, or does not cross four branches.")
def cut_unmarked(): ...


@written(points=3)
def linkage_report():
    """Say what you found

    In a paragraph: how do the cuts of single and complete linkage differ, and why? Why does K-means
    reach a lower WSS than your cut, and does that make the cut wrong? Name two states that your
    complete linkage tree shows to be similar, and say how it shows that.
    """


@mistake(
    "The difference between the cuts is not traced to how each linkage measures the distance "
    "between clusters.",
    misconception="linkage-irrelevant",
)
def linkages_unexplained(): ...


@mistake(
    "The cut's higher WSS is not explained. The tree's merges are greedy, are never undone, and do "
    "not aim at the WSS.",
    misconception="every-cut-optimal",
)
def higher_wss_unexplained(): ...


@mistake(
    "One method is called wrong because the other disagrees with it.",
    misconception="disagreement-is-error",
)
def one_method_blamed(): ...


@mistake(
    "States are called similar because their leaves are side by side, and not because they join "
    "low in the tree.",
    misconception="leaf-adjacency",
)
def neighbors_as_similar(): ...
