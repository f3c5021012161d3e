r"""# Lab: maps of handwritten digits

Draw two maps of the same images, and measure which keeps neighbors together. Then classify new
images on an embedding that has never seen them.

`digit_pixels` is a `DataFrame` with a row for each of your 300 training images. Its 64 columns are
the $8 \times 8$ pixels, each from 0 to 16. `digit_labels` is a `Series` with the digit in each
image. `new_digit_pixels` and `new_digit_labels` hold 150 more images, kept for testing. All pixels
share one unit, so do not scale them. Keep the rows in the order given.

The images are from E. Alpaydin and C. Kaynak, *Optical Recognition of Handwritten Digits*, UCI
Machine Learning Repository, 1998, under CC BY 4.0, by way of scikit-learn's `load_digits`.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from sklearn.neighbors import kneighbors_graph

from grader import checked, claim, drawn, lab, mistake, require, written

COMPONENTS = [f"PC{number}" for number in range(1, 11)]


@lab(difficulty=2)
def digit_maps(rng):
    images = load_digits(as_frame=True).frame.astype(int).sample(450, random_state=rng)
    images.index = pd.Index([f"image{row:04}" for row in images.index], name="image")
    labels = images.pop("target").rename("digit")
    digit_pixels, new_digit_pixels = images.iloc[:300], images.iloc[300:]
    digit_labels, new_digit_labels = labels.iloc[:300], labels.iloc[300:]

    # Few digits may tie as the hardest, and a shortcut must change some prediction.
    old, new = projected(digit_pixels, digit_pixels), projected(new_digit_pixels, digit_pixels)
    guesses = nearest_labels(new, old, digit_labels)
    require(1 <= len(most_missed(guesses, new_digit_labels)) <= 2)
    require((guesses != nearest_labels(new_digit_pixels, digit_pixels, digit_labels)).any())
    return digit_pixels, digit_labels, new_digit_pixels, new_digit_labels


def projected(images, fitted_on):
    center = fitted_on.mean()
    directions = np.linalg.svd(fitted_on - center, full_matrices=False)[2][:10]
    return pd.DataFrame((images - center).to_numpy() @ directions.T, images.index, COMPONENTS)


def standardized(pixels):
    return (pixels - pixels.mean()) / pixels.std(ddof=0).replace(0, 1)


def directions_behind(scores, pixels):
    """They are read off the scores, so that they have the student's own signs."""
    directions = np.linalg.lstsq(pixels - pixels.mean(), scores, rcond=1e-8)[0]
    return pd.DataFrame(directions, pixels.columns, COMPONENTS)


def nearest_labels(points, known, labels):
    return pd.Series(labels.to_numpy()[cdist(points, known).argmin(axis=1)], points.index)


def neighbor_agreement(points, labels):
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    return np.mean(labels.to_numpy()[distances.argmin(axis=1)] == labels)


def most_missed(guesses, labels):
    counts = labels[guesses != labels].value_counts()
    return {int(digit) for digit in counts.index[counts == counts.max()]}


@checked(points=2, up_to="column signs")
def digit_scores(digit_pixels):
    r"""Embed the training images

    Fit PCA to the training images. Let `digit_scores` be the $300 \times 10$ table of their scores
    on the first ten components, the strongest first. Do not whiten them. The first two columns are
    your PCA map.
    """
    return projected(digit_pixels, digit_pixels)


@mistake(
    "PCA was fitted on all 450 images. The test images then shape the embedding, even though their "
    "labels were not used.",
    hint="Fit to `digit_pixels` alone.",
    misconception="fit-before-split",
)
def fitted_on_all_digits(digit_pixels, new_digit_pixels):
    return projected(digit_pixels, pd.concat([digit_pixels, new_digit_pixels]))


@mistake(
    "The pixels were standardized. That magnifies those at the edge, which are mostly blank.",
    hint="Center the pixels, but do not scale them.",
    misconception="always-standardize",
)
def pixels_standardized(digit_pixels):
    scaled = standardized(digit_pixels)
    return projected(scaled, scaled)


@mistake(
    "The pixels were not centered, so the first component mostly points at the mean image.",
    hint="Subtract each pixel's mean before the SVD.",
    misconception="skip-centering",
)
def pixels_not_centered(digit_pixels):
    return digit_pixels.to_numpy() @ np.linalg.svd(digit_pixels, full_matrices=False)[2][:10].T


def shared_neighbors(points, others):
    """The proportion of each row's five nearest neighbors that both tables agree on."""
    first, second = (kneighbors_graph(np.asarray(each, float), 5) for each in (points, others))
    return first.multiply(second).sum() / first.sum()


def keeps_neighbors(digit_tsne_map, digit_pixels):
    """A map of standardized pixels is trustworthy too, but its lead is near -0.05, and not 0.09."""
    points, pixels = digit_tsne_map.to_numpy(), digit_pixels.to_numpy()
    lead = shared_neighbors(points, pixels) - shared_neighbors(points, standardized(digit_pixels))
    return trustworthiness(pixels, points) >= 0.95 and lead >= 0.02


@checked(points=2, up_to="column signs", accepts=keeps_neighbors)
def digit_tsne_map(digit_pixels):
    r"""Make a t-SNE map

    Run t-SNE on the 64 unscaled pixels of the training images, with any seed. A perplexity of 30
    works well. Let `digit_tsne_map` be the $300 \times 2$ table of positions.

    Maps differ from run to run, so yours is judged by each image's five nearest neighbors on it.
    scikit-learn's `trustworthiness` must be at least 0.95. And the proportion of these neighbors
    that are also among the five nearest by the unscaled pixels must be at least 0.02 higher than by
    standardized pixels. A map of standardized pixels fails that.
    """
    tsne = TSNE(perplexity=30, max_iter=350, random_state=0)
    return pd.DataFrame(tsne.fit_transform(digit_pixels.to_numpy()), digit_pixels.index, ["x", "y"])


@mistake(
    "This is the PCA map. It puts images together that differ in the dropped directions.",
    hint="Use `sklearn.manifold.TSNE`.",
    misconception="any-version-of-the-data",
)
def pca_map_again(digit_scores):
    return digit_scores[["PC1", "PC2"]].to_numpy()


@checked(points=2)
def map_agreements(digit_scores, digit_tsne_map, digit_labels):
    """Measure both maps

    On a map, find each image's nearest other image by Euclidean distance. What proportion of the
    300 images show the same digit as that neighbor? Let `map_agreements` hold two such proportions:
    first for your PCA map, with two components, and then for your t-SNE map. Do not round them.
    """
    maps = digit_scores[["PC1", "PC2"]], digit_tsne_map
    return [neighbor_agreement(points, digit_labels) for points in maps]


@mistake(
    "Each image was counted as its own nearest neighbor.",
    hint="Leave out the distance from an image to itself.",
    misconception="self-needs-no-thought",
)
def digit_is_own_neighbor():
    return [1.0, 1.0]


@mistake(
    "The first number uses all ten components. The PCA map has only two.",
    hint="Take the first two columns of `digit_scores`.",
    misconception="any-version-of-the-data",
)
def map_of_ten_components(digit_scores, digit_tsne_map, digit_labels):
    return [neighbor_agreement(points, digit_labels) for points in (digit_scores, digit_tsne_map)]


def has_the_same_signs(new_digit_scores, new_digit_pixels, digit_pixels, digit_scores):
    expected = placed(new_digit_pixels, digit_pixels, digit_scores).to_numpy()
    return np.abs(new_digit_scores.to_numpy() - expected).max() <= 0.005 * np.abs(expected).max()


def placed(images, pixels, scores):
    return (images - pixels.mean()) @ directions_behind(scores, pixels) + scores.mean()


# Only `accepts` decides what passes. The free signs serve to recognize the mistakes.
@checked(points=2, up_to="column signs", accepts=has_the_same_signs)
def new_digit_scores(new_digit_pixels, digit_pixels, digit_scores):
    r"""Embed the new images

    Standard t-SNE cannot place new points, but PCA can. Let `new_digit_scores` be the
    $150 \times 10$ table of the new images' scores, on the very axes of your `digit_scores`.
    Nothing may be fitted to the new images.
    """
    return placed(new_digit_pixels, digit_pixels, digit_scores)


@mistake(
    "PCA was fitted again, on all 450 images. The test images have leaked into the embedding.",
    hint="Keep the fit of the training images, and only call `transform`.",
    misconception="fit-before-split",
)
def refitted_on_all_digits(digit_pixels, new_digit_pixels):
    return projected(new_digit_pixels, pd.concat([digit_pixels, new_digit_pixels]))


@mistake(
    "The new images got a PCA of their own. Its axes are not those of the training images.",
    hint="Call `transform`, and not `fit_transform`.",
    misconception="refit-on-new-data",
)
def refitted_on_new_digits(new_digit_pixels):
    return projected(new_digit_pixels, new_digit_pixels)


@mistake(
    "The new images were centered on their own mean.",
    hint="Subtract the mean of the training images.",
    misconception="refit-on-new-data",
)
def centered_on_new_digits(new_digit_pixels, digit_pixels, digit_scores):
    centered = new_digit_pixels - new_digit_pixels.mean()
    return centered @ directions_behind(digit_scores, digit_pixels)


@mistake(
    "The new images were projected without being centered.",
    hint="Subtract the mean of the training images first.",
    misconception="skip-centering",
)
def new_digits_not_centered(new_digit_pixels, digit_pixels, digit_scores):
    return new_digit_pixels @ directions_behind(digit_scores, digit_pixels)


@mistake(
    "Some axes point the opposite way to those of `digit_scores`. Either sign is fine, but both "
    "tables must share it.",
    hint="Use one fit for both tables.",
    misconception="flip-one-side",
)
def new_digit_axes_flipped(new_digit_pixels, digit_pixels, digit_scores):
    return -placed(new_digit_pixels, digit_pixels, digit_scores)


@checked
def digit_predictions(new_digit_scores, digit_scores, digit_labels):
    """Classify the new images

    Give each new image the digit of its one nearest training image, by Euclidean distance on all
    ten components. Let `digit_predictions` hold these 150 digits, as numbers.
    """
    return nearest_labels(new_digit_scores, digit_scores, digit_labels)


@mistake(
    "Only the two components of the map were used.",
    hint="Use all ten columns.",
    misconception="any-version-of-the-data",
)
def classified_on_the_map(new_digit_scores, digit_scores, digit_labels):
    return nearest_labels(new_digit_scores.iloc[:, :2], digit_scores.iloc[:, :2], digit_labels)


@mistake(
    "The neighbors were found on the 64 pixels, and not on the embedding.",
    hint="Compare `new_digit_scores` with `digit_scores`.",
    misconception="any-version-of-the-data",
)
def classified_on_pixels(new_digit_pixels, digit_pixels, digit_labels):
    return nearest_labels(new_digit_pixels, digit_pixels, digit_labels)


@mistake(
    "These are the true labels. If a classifier is fitted on the new images, each finds itself.",
    hint="Look for neighbors among the training images only.",
    misconception="any-rows-can-test",
)
def new_digits_find_themselves(new_digit_labels):
    return new_digit_labels


@claim
def hardest_digit(digit_predictions, new_digit_labels):
    """Read your errors

    Count the misclassified new images by their true digit. Which digit has the most? Let
    `hardest_digit` be that digit, as a number. If several tie, give any one of them.
    """
    return most_missed(digit_predictions, new_digit_labels)


@drawn(points=2)
def digit_map_plots(digit_scores, digit_tsne_map, digit_labels):
    """Draw the two maps

    Draw your PCA map and your t-SNE map side by side. Give each a title, and let a reader tell
    which digit each point is.
    """
    figure, axes = plt.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
    maps = {"PCA": digit_scores[["PC1", "PC2"]], "t-SNE": digit_tsne_map}
    for ax, (title, points) in zip(axes, maps.items(), strict=True):
        dots = ax.scatter(*points.to_numpy().T, c=digit_labels, cmap="tab10", s=14)
        ax.set(title=title, aspect="equal")
    figure.legend(*dots.legend_elements(), title="Digit", loc="outside right center")


@mistake("A map is missing, or nothing says which map is which.")
def digit_map_missing(): ...


@mistake("The digits cannot be told apart, or their colors have no key.")
def digits_without_key(): ...


@written(points=3)
def digit_map_reading():
    """Say what the maps show

    In a paragraph: which map keeps neighbors better, by your own numbers, and why? What can you
    conclude from the sizes of the groups on the t-SNE map, and from the gaps between them? A
    classmate runs t-SNE on all 450 images, trains a classifier on 300 of the points, and tests it
    on the rest. Is that a fair estimate for images that arrive later?
    """


@mistake(
    "The maps are compared by their looks, and not by the measured proportions.",
    misconception="prettiest-plot",
)
def maps_judged_by_looks(): ...


@mistake(
    "Gaps on the t-SNE map are read as distances between the digits.",
    misconception="tsne-global-distance",
)
def map_gaps_trusted(): ...


@mistake(
    "A group's size on the t-SNE map is read as how much that digit varies.",
    misconception="tsne-size-density",
)
def map_sizes_trusted(): ...


@mistake(
    "The classmate's test is called fair because t-SNE uses no labels. The test images helped to "
    "make the map.",
    misconception="fit-before-split",
)
def map_leak_missed(): ...
