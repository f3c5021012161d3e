import numpy as np

from grader.figures import Figure, Frame, Panel, Slider, Words
from grader.reference.kernels import kernel_pca, rbf
from grader.reference.pca import truncate
from grader.reference.trees import best_split, error_rate


def parabola():
    x = np.arange(-3.0, 4)
    mapped = np.column_stack([x, x**2])
    mean = mapped.mean(axis=0)
    steps = {
        Words("1. Inputs", "1. 輸入"): Words(
            "No single cut parts the middle three from the rest.",
            "只切一刀，無法把中間三個點和其他點分開。",
        ),
        Words("2. Map", "2. 映射"): Words(
            "The mean has left the origin, so the points need centering again.",
            "平均數離開了原點，所以這些點必須重新置中。",
        ),
        Words("3. Project on PC1", "3. 投影到 PC1"): Words(
            "PC1 sorts by distance from 0. No input maps to the six projections off the parabola.",
            "PC1 依離 0 的遠近排列各點。有六個點的投影不在拋物線上，沒有任何輸入會映射到那裡。",
        ),
    }
    places = [mapped * [1, 0], mapped, mean + truncate(mapped - mean, 1)]
    fine = np.linspace(-3.15, 3.15, 43)

    def draw(step):
        at, panel = places[step], Panel(x=(-4, 4), y=(-1, 10), x_label="x", y_label="x²")
        panel.line(np.column_stack([fine, fine**2 * bool(step)]), stroke="dashed")
        panel.points(at, abs(x) > 1, size=6)
        panel.points(at.mean(axis=0), -1, size=8)
        if step == 2:
            panel.segments(mapped, at, stroke="faint")
            panel.points(mapped, abs(x) > 1, hollow=True)
        values = {
            Words("Mean", "平均數"): f"({at[:, 0].mean():z.0f}, {at[:, 1].mean():z.0f})",
            Words(
                "Sum of squares about it", "離均差平方和"
            ): f"{len(x) * at.var(axis=0).sum():.0f}",
        }
        return Frame([panel], values, [*steps.values()][step])

    return Figure(
        title=Words("Seven invented points, lifted", "把七個虛構的點映射到拋物線上"),
        description=Words(
            "Seven points on a line rise onto a parabola, and then slide sideways onto its "
            "vertical axis. The middle three end up below the outer four. A cross marks the mean.",
            "直線上的七個點升到拋物線上，再橫移到拋物線的對稱軸。中間三個點最後都低於外側四個點。"
            "叉號是平均數。",
        ),
        controls=[Slider(Words("Step", "步驟"), dict(enumerate(steps)))],
        draw=draw,
    )


def rings():
    ring, angles = np.repeat([0, 1], 40), np.arange(80) * np.pi / 20
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    jitter = np.random.default_rng(0).normal(0, 0.15, (80, 2))
    return circle * (1 + 3 * ring)[:, None] + jitter, ring


def two_rings():
    X, ring = rings()

    def draw(sigma):
        scores, eigenvalues = kernel_pca(rbf(X, sigma), 2)
        inputs = Panel(x=(-5, 5), y=(-5, 5), title=Words("Inputs", "輸入"), equal=True)
        inputs.points(X, ring)
        inputs.line([(-sigma / 2, -2.5), (sigma / 2, -2.5)], stroke="bold")
        inputs.texts((0, -2.5), ["σ"], nudge=(0, 11))
        title = Words("Scores", "得分")
        plot = Panel(x=(-1, 1), y=(-1, 1), title=title, x_label="PC1", y_label="PC2", equal=True)
        plot.points(scores, ring)
        right = 0.5 + best_split(scores[:, :1], ring, error_rate).gain
        values = {
            Words("Sorted by one cut on PC1", "在 PC1 切一刀能分對"): f"{right * len(X):.0f} / 80",
            Words("First eigenvalue", "第一特徵值"): f"{eigenvalues[0]:.2f}",
        }
        if sigma < 1:
            caption = Words("PC1 picks out a local clump.", "PC1 只挑出局部的一小團。")
        elif sigma < 3:
            caption = Words("PC1 tells the rings apart.", "PC1 把兩個環分開了。")
        else:
            caption = Words("The rings are nested, as in PCA.", "兩個環仍然相套，和 PCA 一樣。")
        return Frame([inputs, plot], values, caption)

    return Figure(
        title=Words("Two invented rings under an RBF kernel", "高斯核之下的兩個虛構圓環"),
        description=Words(
            "One ring lies inside another, and a bar shows the width σ. The second plot has their "
            "scores: spikes at small widths, two separate groups at widths from 1 to 2, and two "
            "nested rings again at large widths.",
            "一個環套在另一個環裡，橫線標出寬度 σ。第二張圖是得分：寬度小時呈尖刺狀，寬度在 1 到 2 "
            "之間時分成兩群，寬度大時又變回相套的兩個環。",
        ),
        controls=[Slider(Words("Width σ", "寬度 σ"), (0.1, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8))],
        draw=draw,
    )
