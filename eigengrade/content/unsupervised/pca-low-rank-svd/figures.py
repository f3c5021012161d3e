import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Cycle, Figure, Frame, Panel, Slider, Words
from grader.reference.pca import pca, project, rebuild, truncation_error
from grader.reference.randomized import randomized_svd


def falling_points():
    X = dataset(__file__, "people.csv").X
    mean = X.mean(axis=0)
    lines = [pca(X, 1)[0], np.array([[np.sqrt(3) / 2, 0.5]]), np.array([[1.0, 0.0]])]

    def draw(line, percent):
        v = lines[line]
        moved = X + percent / 100 * (rebuild(project(X, v, mean), v, mean) - X)
        panel = Panel(
            x=(140, 194),
            y=(37, 81),
            x_label=Words("Height (cm)", "身高（公分）"),
            y_label=Words("Weight (kg)", "體重（公斤）"),
            equal=True,
        )
        panel.line(mean + [[-26], [26]] * v, stroke="dashed")
        panel.segments(X, moved, 1)
        panel.points(X, hollow=True)
        panel.points(moved, 0, size=3)
        error, kept = ((X - moved) ** 2).sum(), ((moved - mean) ** 2).sum()
        values = {Words("Squared error", "誤差平方和"): f"{error:.2f}"}
        if percent < 100:
            return Frame([panel], values)
        caption = Words(
            f"Kept {kept:.2f} + error {error:.2f} = {kept + error:.0f}.",
            f"保留 {kept:.2f} + 誤差 {error:.2f} = {kept + error:.0f}。",
        )
        return Frame([panel], values, caption)

    return Figure(
        title=Words(
            "Twelve invented people: hollow is true, filled is rebuilt",
            "十二個人的假想資料：空心是真實位置，實心是重建位置",
        ),
        description=Words(
            "Each point falls at a right angle onto a dashed line through the mean, leaving a "
            "segment from its true place to its rebuilt one. The segments are shortest overall "
            "when the line is PC1.",
            "每個點垂直落到通過平均數的虛線上，留下一條從真實位置到重建位置的線段。"
            "虛線是 PC1 時，這些線段整體最短。",
        ),
        controls=[
            Choice(Words("Line", "直線"), {0: "PC1", 1: "30°", 2: "0°"}),
            Slider(Words("Fallen", "落下"), range(0, 101, 10), unit="%"),
        ],
        draw=draw,
    )


def random_sketch():
    X = np.random.default_rng(0).normal(size=(100, 60)) / np.sqrt(np.arange(1, 61))
    exact, places = np.linalg.svdvals(X), np.arange(1, 6)

    def draw(seed, extra, iterations):
        omega = np.random.default_rng(seed).normal(size=(60, 15))[:, : 5 + extra]
        U, d, Vt = randomized_svd(X, 5, omega, iterations)
        panel = Panel(
            x=(0.4, 5.6),
            y=(0, 12),
            x_label=Words("Component", "主成分"),
            y_label=Words("Singular value", "奇異值"),
            x_ticks=places,
        )
        panel.bars(places, exact[:5])
        panel.points(np.column_stack([places, d]), 1, size=5)
        values = {
            Words("Squared error", "誤差平方和"): f"{((X - U * d @ Vt) ** 2).sum():.3f}",
            Words("Least possible", "最小可能值"): f"{truncation_error(exact, 5):.3f}",
        }
        return Frame([panel], values)

    return Figure(
        title=Words(
            "An invented 100 × 60 matrix: bars are exact, marks are estimates",
            "模擬的 100 × 60 矩陣：長條是精確值，點是估計值",
        ),
        description=Words(
            "Five bars are the leading singular values, and a mark on each is its randomized "
            "estimate. The marks start well below the tops, move with the seed, and climb toward "
            "the tops with extra directions or power iterations.",
            "五根長條是前五個奇異值，長條上的點是隨機化的估計值。這些點起初遠低於頂端，"
            "會隨種子改變；增加額外方向或冪迭代次數，它們就往頂端靠近。",
        ),
        controls=[
            Cycle(Words("New seed", "換個種子"), range(1, 6)),
            Choice(Words("Extra directions", "額外方向"), (0, 5, 10)),
            Slider(Words("Power iterations", "冪迭代次數"), range(4)),
        ],
        draw=draw,
    )
