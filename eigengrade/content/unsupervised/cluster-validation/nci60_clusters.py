r"""# Lab: NCI60, from components to clusters

Do cell lines of one cancer have similar gene expression? Cluster the lines twice, on their genes
and on a few principal components. Look at the cancer types only afterward.

`gene_levels` is a `DataFrame` with a row for each of your 60 cell lines, and a column for each of
the 1,000 genes that vary most among them. `line_types` is a `Series` with each line's cancer type.
Types that end in `-repro` are repeated measurements of a leukemia line (K562) and of a breast
cancer line (MCF7). Keep the rows in the order given.

The data are from Ross et al. (2000), *Nature Genetics* 24, 227-235, on the US National Cancer
Institute's panel, as prepared for *An Introduction to Statistical Learning*.
"""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from sklearn.metrics import adjusted_rand_score, rand_score

from grader import alternative, checked, claim, drawn, lab, mistake, require, written

COMPONENTS = ["PC1", "PC2", "PC3", "PC4", "PC5"]


@lab(difficulty=2)
def nci60_clusters(rng, nci60):
    nci60.index = pd.Index([f"line{row + 1:02}" for row in range(len(nci60))], name="line")
    lines = nci60.sample(60, random_state=rng).sort_index()
    line_types = lines.pop("label").rename("type")
    gene_levels = lines.loc[:, lines.var().rank(ascending=False, method="first") <= 1000].round(3)

    # Each wrong way must give clusters of its own, or it could not be named.
    genes = standardized(gene_levels)
    scores = projected(genes)
    on_genes, on_scores = four_clusters(genes), four_clusters(scores.iloc[:, :5])
    others = [four_clusters(genes, method) for method in ("single", "average", "ward")]
    require(all_differ(on_genes, four_clusters(gene_levels), *others))
    require(all_differ(on_scores, on_genes, four_clusters(scores.iloc[:, :5], "ward")))
    require(len(most_scattered(on_genes, line_types)) <= 2)
    return gene_levels, line_types


def standardized(table):
    return (table - table.mean()) / table.std(ddof=0)


def projected(table):
    """The scores on all components."""
    left, sizes, _ = np.linalg.svd(table - table.mean(), full_matrices=False)
    return pd.DataFrame(left * sizes, table.index).rename(columns=lambda n: f"PC{n + 1}")


def four_clusters(table, method="complete"):
    return pd.Series(fcluster(linkage(table, method), 4, "maxclust"), table.index)


def all_differ(*clusterings):
    return all(adjusted_rand_score(*pair) < 1 for pair in combinations(clusterings, 2))


def most_scattered(clusters, types):
    counts = clusters.groupby(types).nunique()
    return set(counts.index[counts == counts.max()])


@checked
def scaled_genes(gene_levels):
    """Give each gene the same weight

    Standardize each gene to mean 0 and standard deviation 1. Call the result `scaled_genes`, with
    the shape of `gene_levels`. The divisor may be $n$ or $n - 1$.
    """
    return standardized(gene_levels)


@alternative
def genes_with_n_minus_one(gene_levels):
    return (gene_levels - gene_levels.mean()) / gene_levels.std(ddof=1)


@mistake(
    "The genes are centered, but not scaled, so those that vary most still count most.",
    hint="Divide each column by its own standard deviation.",
    misconception="pca-unit-free",
)
def genes_only_centered(gene_levels):
    return gene_levels - gene_levels.mean()


@mistake(
    "Each cell line was standardized, and not each gene.",
    hint="The genes are the columns. Take means and standard deviations with `axis=0`.",
    misconception="axis-is-kept",
)
def lines_standardized(gene_levels):
    return standardized(gene_levels.T).T


@checked(points=2, up_to="column signs", tolerance=0.01)
def line_scores(scaled_genes):
    r"""Project the cell lines

    Run PCA on `scaled_genes`. Let `line_scores` be the $60 \times 5$ table of scores on the first
    five components, the strongest first. Do not whiten them.

    For a table this wide, scikit-learn may pick a randomized solver. With `svd_solver="full"`, the
    result is exact.
    """
    return projected(scaled_genes)[COMPONENTS]


@mistake(
    "These are the scores of the unscaled genes.",
    hint="Fit to `scaled_genes`, and not to `gene_levels`.",
    misconception="pca-unit-free",
)
def scores_of_raw_genes(gene_levels):
    return projected(gene_levels)[COMPONENTS]


@mistake(
    "Each column has length 1, so the weak components count as much as the strong ones.",
    hint="Multiply each column of `U` by its singular value.",
    misconception="unit-vectors-carry-size",
)
def singular_values_left_out(scaled_genes):
    scores = projected(scaled_genes)[COMPONENTS]
    return scores / np.linalg.norm(scores, axis=0)


@mistake(
    "The scores are whitened. That changes the distances between the lines.",
    hint="Let each component keep its own variance.",
    misconception="whitening-always-helps",
)
def line_scores_whitened(scaled_genes):
    scores = projected(scaled_genes)[COMPONENTS]
    return scores / scores.std()


@checked(tolerance=0.005)
def gene_variance_shares(scaled_genes, line_scores):
    """See how much they keep

    Let `gene_variance_shares` hold five numbers: the proportion of the total variance of
    `scaled_genes` that each of your components explains.
    """
    return line_scores.var() / scaled_genes.var().sum()


@mistake(
    "These add up to 1, as if the five components held all the variance.",
    hint="Divide by the total variance of all 1,000 genes.",
    misconception="pve-of-kept-only",
)
def shares_of_five_only(line_scores):
    return line_scores.var() / line_scores.var().sum()


@mistake(
    "These are running totals. Give each component's own share.", misconception="sum-mean-or-share"
)
def gene_shares_cumulative(scaled_genes, line_scores):
    return line_scores.var().cumsum() / scaled_genes.var().sum()


@checked(points=2, up_to="labels")
def gene_clusters(scaled_genes):
    """Cluster the lines on all genes

    Cluster the rows of `scaled_genes` with complete linkage and Euclidean distance, and cut the
    tree into four clusters. Let `gene_clusters` hold a label for each of the 60 lines. Any four
    labels will do.
    """
    return four_clusters(scaled_genes)


@mistake(
    "This is single linkage, which tends to chain most lines into one cluster.",
    hint='SciPy uses it unless you pass `method="complete"`.',
    misconception="linkage-irrelevant",
)
def genes_by_single_linkage(scaled_genes):
    return four_clusters(scaled_genes, "single")


@mistake(
    "This is Ward linkage.",
    hint='scikit-learn uses it unless you pass `linkage="complete"`.',
    misconception="linkage-irrelevant",
)
def genes_by_ward_linkage(scaled_genes):
    return four_clusters(scaled_genes, "ward")


@mistake(
    "This is average linkage.",
    hint="Complete linkage measures two clusters by their farthest pair.",
    misconception="linkage-irrelevant",
)
def genes_by_average_linkage(scaled_genes):
    return four_clusters(scaled_genes, "average")


@mistake(
    "The lines were clustered on the unscaled genes.",
    hint="Use `scaled_genes`.",
    misconception="any-version-of-the-data",
)
def raw_genes_clustered(gene_levels):
    return four_clusters(gene_levels)


@checked(up_to="labels")
def line_score_clusters(line_scores):
    """Cluster the lines on five components

    Cluster the rows of `line_scores` in the same way, with no further scaling. Let
    `line_score_clusters` hold the 60 labels of these four clusters.
    """
    return four_clusters(line_scores)


@mistake(
    "These are the clusters of all 1,000 genes again.",
    hint="Build a new tree from `line_scores`.",
    misconception="any-version-of-the-data",
)
def gene_tree_reused(scaled_genes):
    return four_clusters(scaled_genes)


@mistake(
    "This is Ward linkage. Keep complete linkage, so that only the features change.",
    misconception="linkage-irrelevant",
)
def scores_by_ward_linkage(line_scores):
    return four_clusters(line_scores, "ward")


@checked(tolerance=0.005)
def line_agreement(gene_clusters, line_score_clusters):
    """Compare the two clusterings

    Let `line_agreement` be the adjusted Rand index of `gene_clusters` and `line_score_clusters`.
    Do not round it.
    """
    return adjusted_rand_score(gene_clusters, line_score_clusters)


@mistake(
    "This is the plain Rand index. Unrelated clusterings also agree on many pairs.",
    hint="Take off the agreement that chance would give.",
    misconception="agreement-needs-no-baseline",
)
def rand_not_adjusted(gene_clusters, line_score_clusters):
    return rand_score(gene_clusters, line_score_clusters)


@claim
def scattered_line_type(gene_clusters, line_types):
    """Bring back the cancer types

    Make a contingency table of `line_types` and `gene_clusters`. Which type is spread over the most
    clusters? Let `scattered_line_type` be its name. If several tie, give any one of them.
    """
    return most_scattered(gene_clusters, line_types)


@drawn
def line_score_plot(line_scores, line_types):
    """Draw the first two components

    Plot the lines on the first two components, so that a reader can tell each line's cancer type.
    Label the axes.
    """
    _, ax = plt.subplots(figsize=(8, 5), layout="constrained")
    for number, (name, rows) in enumerate(line_scores.groupby(line_types)):
        ax.scatter(rows["PC1"], rows["PC2"], marker="os^"[number % 3], label=name)
    ax.set(xlabel="PC1", ylabel="PC2")
    ax.legend(fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))


@mistake("The cancer types cannot be told apart, or the axes have no labels.")
def line_types_not_shown(): ...


@drawn(points=2)
def gene_dendrogram(scaled_genes, line_types):
    """Draw the dendrogram

    Draw the tree behind `gene_clusters`, with the cancer types as the names of its leaves. Mark a
    height that cuts it into four clusters.
    """
    merges = linkage(scaled_genes, "complete")
    height = merges[-4:-2, 2].mean()
    _, ax = plt.subplots(figsize=(9, 5), layout="constrained")
    dendrogram(merges, labels=[*line_types], color_threshold=height, leaf_font_size=7, ax=ax)
    ax.axhline(height, color="gray", linestyle="--")
    ax.set(ylabel="Distance at the merge")


@mistake("The leaves are not named by cancer type.")
def leaves_without_types(): ...


@mistake("The cut is missing, or it does not give four clusters.")
def cut_not_at_four(): ...


@written(points=3)
def gene_findings():
    """Say what holds up

    In a paragraph: which cancer types stay together in both clusterings, and which do not? Use your
    variance shares and your adjusted Rand index to explain how the two differ. A classmate says
    that the four clusters are four kinds of cancer. What more evidence would you ask for?
    """


@mistake("The answer does not use the student's own tables and numbers.")
def gene_results_unused(): ...


@mistake(
    "One clustering is called wrong only because it differs from the other.",
    misconception="disagreement-is-error",
)
def one_clustering_blamed(): ...


@mistake(
    "The contingency table is taken as proof of four kinds of cancer, with no check of stability "
    "or on new data.",
    misconception="crosstab-proves-subtype",
)
def table_taken_as_proof(): ...


@mistake(
    "The components that were dropped are assumed to hold only noise.",
    misconception="low-variance-is-noise",
)
def dropped_genes_as_noise(): ...
