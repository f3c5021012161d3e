r"""# Lab: density clustering against K-means

Cluster the same points by K-means, DBSCAN and HDBSCAN, and see whether two scores agree on which
did best.

The data are simulated. `plane_points` is a `DataFrame` of 360 points, with columns `x` and `y`. It
has two dense crescents of 130 points each, made by scikit-learn's `make_moons`, a loose round group
of 80, and 20 strays scattered uniformly. `planted_groups` is a `Series` that says where each point
came from: 0 or 1 for a crescent, 2 for the loose group, and −1 for a stray. Use it only for scoring
and drawing.

Both columns have the same unit, so do not scale them. Use Euclidean distance, and keep the rows in
their order. Give noise the label −1, and number the clusters with any other whole numbers.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score, rand_score, silhouette_score

from grader import checked, claim, drawn, lab, mistake, require, written

METHODS = ["K-means", "DBSCAN", "HDBSCAN"]
RADIUS, MIN_POINTS, MIN_SIZE = 0.15, 5, 20
MOST_MOVED = 5  # HDBSCAN's distances tie, and libraries break the ties differently.


@lab(difficulty=2)
def density_against_kmeans(rng):
    crescents, sides = make_moons(260, noise=0.06, random_state=int(rng.integers(2**31)))
    loose = rng.normal([4.2, 0.3], 0.5, (80, 2))
    strays = rng.uniform([-1.8, -1.6], [5.8, 2.2], (20, 2))
    order = rng.permutation(360)
    plane_points = pd.DataFrame(np.vstack([crescents, loose, strays])[order], columns=["x", "y"])
    planted_groups = pd.Series(np.r_[sides, [2] * 80, [-1] * 20][order], name="group")

    by_radius, by_tree = dbscan_labels(plane_points), hdbscan_labels(plane_points)
    require(by_tree.max() == 2 and by_radius.max() >= 1 and by_tree.min() == -1)
    require(moved(min_samples_unset(plane_points), by_tree) > MOST_MOVED)
    for wrong in (border_as_noise, point_not_counted, radius_unset):
        require(not is_dbscan(wrong(plane_points), plane_points))
    for _ in range(4):  # Other orders of the rows break the ties in other ways.
        order = rng.permutation(360)
        require(moved(hdbscan_labels(plane_points.iloc[order]), by_tree[order]) <= MOST_MOVED // 2)
    found = kmeans_partition(plane_points), by_radius, by_tree
    by_ari, by_silhouette = ari_scores(planted_groups, *found), silhouettes(plane_points, *found)
    require(by_ari.idxmax() == "HDBSCAN" and by_ari["K-means"] < by_ari.max() - 0.2)
    require(by_silhouette["K-means"] > by_silhouette.iloc[1:].max() + 0.03)
    return plane_points, planted_groups


def kmeans(points, k):
    return KMeans(k, n_init=20, random_state=0).fit_predict(points)


def hdbscan(points, min_cluster_size, min_samples):
    model = HDBSCAN(min_cluster_size=min_cluster_size, min_samples=min_samples, copy=True)
    return model.fit_predict(points)


def sorted_distances(points):
    """From each point to all, starting with itself."""
    return np.sort(cdist(points, points), axis=1)


def moved(labels, others):
    """How many points differ, once the clusters are paired as well as they can be."""
    clustered = (labels != -1) & (others != -1)
    counts = pd.crosstab(labels[clustered], others[clustered]).to_numpy()
    paired = counts[linear_sum_assignment(counts, maximize=True)].sum()
    return len(labels) - paired - ((labels == -1) & (others == -1)).sum()


def is_near_best(kmeans_partition, plane_points):
    def wss(labels):
        return ((plane_points - plane_points.groupby(labels).transform("mean")) ** 2).sum().sum()

    least = wss(kmeans(plane_points, 3))
    return len(set(kmeans_partition)) == 3 and wss(kmeans_partition) <= 1.01 * least


def is_dbscan(dbscan_labels, plane_points):
    """A border point may belong to any cluster that reaches it."""
    model = DBSCAN(eps=RADIUS, min_samples=MIN_POINTS).fit(plane_points)
    core, is_noise = model.core_sample_indices_, model.labels_ == -1
    is_near = cdist(plane_points, plane_points.iloc[core]) <= RADIUS
    is_reached = (is_near & (dbscan_labels[:, None] == dbscan_labels[core])).any(axis=1)
    return (
        np.array_equal(dbscan_labels == -1, is_noise)
        and moved(dbscan_labels[core], model.labels_[core]) == 0
        and is_reached[~is_noise].all()
    )


def is_hdbscan(hdbscan_labels, plane_points):
    return moved(hdbscan_labels, hdbscan(plane_points, MIN_SIZE, MIN_POINTS)) <= MOST_MOVED


def for_each(score, *labelings):
    return pd.Series([score(labels) for labels in labelings], METHODS)


@checked(up_to="labels", accepts=is_near_best)
def kmeans_partition(plane_points):
    """Start with K-means

    Run K-means on `plane_points` with $K = 3$, and keep the best of at least 20 starts. Let
    `kmeans_partition` hold the cluster of each of the 360 points. Any three clusters pass if their
    within-cluster sum of squares is within 1% of the least that we find.
    """
    return kmeans(plane_points, 3)


@mistake(
    "These are the planted groups. K-means does not find them, since its boundaries are straight.",
    hint="Fit to `plane_points`, and report what comes out.",
    misconception="kmeans-any-shape",
)
def planted_as_found(planted_groups):
    return planted_groups


@checked
def core_distances(plane_points):
    """Measure the crowding

    Take minPts = 5, counting the point itself. A point's core distance is the smallest radius at
    which it is a core point. Let `core_distances` hold that of each of the 360 points, in the order
    of the rows.
    """
    return sorted_distances(plane_points)[:, MIN_POINTS - 1]


@mistake(
    "These radii reach five other points. The point itself is one of the five.",
    hint="Take the distance to the fourth nearest other point.",
    misconception="self-needs-no-thought",
)
def five_others(plane_points):
    return sorted_distances(plane_points)[:, MIN_POINTS]


@mistake(
    "These are mean distances to the five nearest points. The radius must reach all five.",
    hint="Take the largest of the five.",
    misconception="any-summary-will-do",
)
def mean_of_nearest(plane_points):
    return sorted_distances(plane_points)[:, :MIN_POINTS].mean(axis=1)


@mistake(
    "The distances are sorted, so they no longer line up with the points.",
    misconception="any-order-will-do",
)
def core_distances_sorted(plane_points):
    return np.sort(core_distances(plane_points))


@checked(points=2, up_to="labels", accepts=is_dbscan)
def dbscan_labels(plane_points):
    r"""Run DBSCAN

    Run DBSCAN on `plane_points` with $\varepsilon = 0.15$ and minPts = 5, counting the point
    itself. Let `dbscan_labels` hold the label of each point, with −1 for noise. A border point that
    two clusters can reach may go to either.
    """
    return DBSCAN(eps=RADIUS, min_samples=MIN_POINTS).fit_predict(plane_points)


@mistake(
    "The radius is 0.5, which is scikit-learn's default.",
    hint="Pass `eps=0.15`.",
    misconception="no-k-no-tuning",
)
def radius_unset(plane_points):
    return DBSCAN(eps=0.5, min_samples=MIN_POINTS).fit_predict(plane_points)


@mistake(
    "Only the core points are in clusters. The border points were left as noise.",
    hint="A point within the radius of a core point joins its cluster.",
    misconception="noncore-is-noise",
)
def border_as_noise(plane_points):
    return np.where(core_distances(plane_points) <= RADIUS, dbscan_labels(plane_points), -1)


@mistake(
    "A core point needed five other points here. The point itself is one of the five.",
    hint="In scikit-learn, that is `min_samples=5`.",
    misconception="self-needs-no-thought",
)
def point_not_counted(plane_points):
    return DBSCAN(eps=RADIUS, min_samples=MIN_POINTS + 1).fit_predict(plane_points)


@checked(points=2, up_to="labels", accepts=is_hdbscan)
def hdbscan_labels(plane_points):
    """Run HDBSCAN

    Run scikit-learn's `HDBSCAN` on `plane_points` with `min_cluster_size=20` and `min_samples=5`,
    and leave the other settings as they are. Let `hdbscan_labels` hold the label of each point,
    with −1 for noise. Versions break ties differently, so up to five points may differ from ours.
    """
    return hdbscan(plane_points, MIN_SIZE, MIN_POINTS)


@mistake(
    "`min_samples` is 20 here. Unless you set it, it takes the value of `min_cluster_size`.",
    hint="Pass both settings.",
    misconception="hdbscan-sizes-same",
)
def min_samples_unset(plane_points):
    return hdbscan(plane_points, MIN_SIZE, MIN_SIZE)


@checked
def ari_scores(planted_groups, kmeans_partition, dbscan_labels, hdbscan_labels):
    """Score against the planted groups

    Let `ari_scores` hold three numbers: the adjusted Rand index (ARI) of `planted_groups` with your
    K-means, DBSCAN and HDBSCAN labels, in that order. Use all 360 points. For this score, treat −1
    like any other label, so that a method gets credit for finding the strays.
    """
    found = kmeans_partition, dbscan_labels, hdbscan_labels
    return for_each(lambda labels: adjusted_rand_score(planted_groups, labels), *found)


@mistake(
    "These are plain Rand indices, which are high even for random labels.",
    hint="Use `adjusted_rand_score`.",
    misconception="agreement-needs-no-baseline",
)
def rand_unadjusted(planted_groups, kmeans_partition, dbscan_labels, hdbscan_labels):
    found = kmeans_partition, dbscan_labels, hdbscan_labels
    return for_each(lambda labels: rand_score(planted_groups, labels), *found)


@mistake(
    "These are the shares of labels that are equal. Cluster numbers are only names.",
    hint="The ARI compares which pairs of points are together.",
    misconception="label-numbers-matter",
)
def labels_matched_by_number(planted_groups, kmeans_partition, dbscan_labels, hdbscan_labels):
    found = kmeans_partition, dbscan_labels, hdbscan_labels
    return for_each(lambda labels: np.mean(planted_groups == labels), *found)


@mistake(
    "The noise was left out, so a method loses nothing by giving up on hard points.",
    hint="Score all 360 points.",
    misconception="any-summary-will-do",
)
def noise_left_out(planted_groups, kmeans_partition, dbscan_labels, hdbscan_labels):
    def score(labels):
        return adjusted_rand_score(planted_groups[labels != -1], labels[labels != -1])

    return for_each(score, kmeans_partition, dbscan_labels, hdbscan_labels)


@checked
def silhouettes(plane_points, kmeans_partition, dbscan_labels, hdbscan_labels):
    """Score without them

    Let `silhouettes` hold three numbers: the mean silhouette of your K-means, DBSCAN and HDBSCAN
    labels, in that order. For each method, first remove the points that it calls noise.
    """

    def score(labels):
        return silhouette_score(plane_points[labels != -1], labels[labels != -1])

    return for_each(score, kmeans_partition, dbscan_labels, hdbscan_labels)


@mistake(
    "The noise was scored as if it were a cluster. `silhouette_score` gives −1 no special meaning.",
    hint="Keep only the rows whose label is not −1.",
    misconception="noise-is-cluster",
)
def noise_as_cluster(plane_points, kmeans_partition, dbscan_labels, hdbscan_labels):
    found = kmeans_partition, dbscan_labels, hdbscan_labels
    return for_each(lambda labels: silhouette_score(plane_points, labels), *found)


@claim
def silhouette_favorite(silhouettes):
    """Read your scores

    Suppose that you had no planted groups, and chose a method by its silhouette alone. Which would
    you choose? Let `silhouette_favorite` be `"K-means"`, `"DBSCAN"` or `"HDBSCAN"`.
    """
    best = silhouettes.idxmax()
    return {best, best.replace("-", "")}


@mistake(
    "That method has the highest ARI, which needs the planted groups.",
    hint="Look at `silhouettes`. Higher is better.",
    misconception="tune-on-external-labels",
)
def ari_favorite(ari_scores):
    return ari_scores.idxmax()


@drawn(points=2)
def four_panels(plane_points, planted_groups, kmeans_partition, dbscan_labels, hdbscan_labels):
    """Draw the clusters

    Draw the points four times, colored by the planted groups and by each method's labels. Give each
    panel a title, use the same scale on both axes, and make noise look unlike any cluster.
    """
    _, axes = plt.subplots(2, 2, figsize=(10, 6), layout="constrained")
    found = planted_groups.to_numpy(), kmeans_partition, dbscan_labels, hdbscan_labels
    for ax, title, labels in zip(axes.flat, ["Planted", *METHODS], found, strict=True):
        for label in np.unique(labels):
            style = {"color": "black", "marker": "x", "linewidths": 0.7} if label == -1 else {}
            ax.scatter(*plane_points[labels == label].to_numpy().T, s=12, **style)
        ax.set(title=title, aspect="equal")


@mistake("A panel is missing or has no title, or the axes have different scales.")
def panels_incomplete(): ...


@mistake("The noise looks like one more cluster.", misconception="noise-is-cluster")
def noise_drawn_as_cluster(): ...


@drawn
def core_distance_plot(core_distances):
    r"""Draw the core distances

    Plot `core_distances` from smallest to largest, with a line at $\varepsilon = 0.15$. Label the
    axes.
    """
    _, ax = plt.subplots()
    ax.plot(np.sort(core_distances))
    ax.axhline(RADIUS, color="gray", linestyle="--")
    ax.set(xlabel="Points, from most to least crowded", ylabel="Core distance")


@mistake("The distances are not sorted, or the line or the axis labels are missing.")
def core_plot_incomplete(): ...


@written(points=3)
def method_verdict():
    """Give your verdict

    In a paragraph: why do the ARI and the silhouette favor different methods? What does DBSCAN do
    to the loose group, and what would a much larger radius risk? What share of the points does each
    density method call noise? What can these simulated data tell you about real ones?
    """


@mistake(
    "The highest silhouette is taken to show the true clusters, or its liking for compact, round "
    "clusters is not mentioned.",
    misconception="silhouette-is-p-value",
)
def silhouette_trusted(): ...


@mistake(
    "DBSCAN's trouble is not traced to using one radius for groups of different density.",
    misconception="one-eps-fits-all",
)
def one_radius_unexplained(): ...


@mistake("The shares of noise are not reported, although the silhouettes leave those points out.")
def noise_unreported(): ...


@mistake(
    "A result on these simulated shapes is taken to show that one method is best in general.",
    misconception="illustration-is-evidence",
)
def simulation_generalized(): ...
