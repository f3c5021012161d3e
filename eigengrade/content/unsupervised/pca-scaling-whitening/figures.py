import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.pca import center, pca, project, pve, standardize
from grader.reference.whitening import whiten, zca

X = dataset(__file__, "people.csv").X
HEIGHT, WEIGHT = Words("Height", "身高"), Words("Weight", "體重")
VARIANCES = Words("Variances", "變異數")


def variances_of(points):
    return "{:.2f}, {:.2f}".format(*points.var(axis=0, ddof=1))


def changing_units():
    def draw(scaled, factor):
        recorded = X * [factor, 1]
        points = standardize(recorded, ddof=1) if scaled else center(recorded)
        axis, reach = pca(points, 1)[0][0], 1.25 * np.abs(points).max()
        panel = Panel(
            x=(-reach, reach),
            y=(-reach, reach),
            x_label=HEIGHT,
            y_label=WEIGHT,
            equal=True,
        )
        panel.line([(-reach, 0), (reach, 0)], stroke="dashed")
        panel.arrows(-0.92 * reach * axis, 0.92 * reach * axis, 1)
        panel.points(points, 0)
        panel.texts(0.92 * reach * axis, ["PC1"], 1, nudge=(-8, 20))
        values = {
            Words("Angle of PC1", "PC1 的角度"): f"{np.degrees(np.arctan2(*axis[::-1])):.2f}°",
            VARIANCES: variances_of(points),
            Words("PVE of PC1", "PC1 的 PVE"): f"{pve(points, 1)[0]:.1%}",
        }
        unit_free = Words(
            "Both axes now count standard deviations.", "現在兩個座標軸都以標準差為單位。"
        )
        zoomed = Words(
            "Both axes share one scale, and the view zooms out to fit.",
            "兩個座標軸的刻度相同，畫面會隨資料拉遠。",
        )
        return Frame([panel], values, unit_free if scaled else zoomed)

    factors = {factor: f"× {factor:g}" for factor in (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7, 10)}
    factors |= {1: Words("× 1 (cm)", "× 1（公分）"), 10: Words("× 10 (mm)", "× 10（公釐）")}
    columns = {False: Words("Centered", "只置中"), True: Words("Standardized", "標準化")}
    return Figure(
        title=Words("Twelve invented people, from cm to mm", "十二個人的假想資料：從公分到公釐"),
        description=Words(
            "As height is multiplied by up to 10, the cloud flattens, and the arrow of PC1 swings "
            "from 45° to 5° above the dashed height axis. Standardized, nothing moves.",
            "身高逐步乘到 10 倍，點雲越來越扁，PC1 的箭頭與身高軸（虛線）的夾角從 45° 降到 5°。"
            "標準化之後則完全不動。",
        ),
        controls=[Choice(Words("Columns", "各欄"), columns), Slider(HEIGHT, factors)],
        draw=draw,
    )


def rounding_the_cloud():
    axes, _, variances = pca(X, 2)
    fit = X.mean(axis=0), axes, variances
    clouds = [standardize(X, ddof=1), whiten(X, *fit), zca(X, *fit)]
    names = [
        (HEIGHT, WEIGHT),
        ("PC1", "PC2"),
        (Words("Whitened height", "白化後的身高"), Words("Whitened weight", "白化後的體重")),
    ]
    steps = {
        Words("Standardize", "標準化"): Words(
            "Each variance is 1, and the cloud still leans.", "變異數都是 1，但點雲仍然是斜的。"
        ),
        Words("PCA whitening", "PCA 白化"): Words(
            "The cloud is equally wide in every direction.", "點雲在每個方向都一樣寬。"
        ),
        Words("ZCA whitening", "ZCA 白化"): Words(
            "The same round cloud, back on the original axes.", "同一團圓形點雲，換回原本的座標軸。"
        ),
    }
    turn = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    ring = fit[0] + 2 * circle * np.sqrt(variances) @ axes
    rings = [(ring - fit[0]) / X.std(axis=0, ddof=1), whiten(ring, *fit), zca(ring, *fit)]
    ends = [X[:, 1].argmin(), X[:, 0].argmax()]

    def draw(step):
        points, (across, up) = clouds[step], names[step]
        panel = Panel(x=(-3, 3), y=(-3, 3), x_label=across, y_label=up, equal=True)
        panel.line(rings[step], stroke="dashed")
        panel.points(points, np.isin(range(len(X)), ends), size=5)
        labels = [Words("Lightest", "最輕"), Words("Tallest", "最高")]
        panel.texts(points[ends], labels, 1, anchor="start", nudge=(7, -9))
        values = {
            VARIANCES: variances_of(points),
            Words("Correlation", "相關係數"): f"{np.corrcoef(points.T)[0, 1]:z.2f}",
        }
        return Frame([panel], values, [*steps.values()][step])

    return Figure(
        title=Words("Three ways to get variance 1", "讓變異數變成 1 的三種方法"),
        description=Words(
            "A dashed outline lies two standard deviations out from the twelve people's mean. It "
            "is a thin, leaning ellipse after standardizing, and a circle after either whitening. "
            "The lightest and the tallest person are labeled, so that you can follow them.",
            "虛線輪廓距離十二個人的平均數兩個標準差。標準化後它是細長傾斜的橢圓，兩種白化後都是圓。"
            "圖上標出最輕與最高的人，方便追蹤他們的位置。",
        ),
        controls=[Choice(Words("Method", "方法"), dict(enumerate(steps)))],
        draw=draw,
    )


def two_groups():
    """Invented: the first of 30 columns parts two groups, and the others are faint noise."""
    groups = np.arange(460) % 2
    points = np.random.default_rng(0).normal(size=(460, 30)) * [1, *[0.3] * 29]
    points[:, 0] += 5 * groups
    return np.split(points, [60]), np.split(groups, [60])


def amplified_noise():
    (train, test), (known, truth) = two_groups()
    mean, counts = train.mean(axis=0), range(1, 31)

    def accuracies(kept):
        axes, _, variances = pca(train, kept)
        plain = [project(rows, axes, mean) for rows in (train, test)]
        white = [whiten(rows, mean, axes, variances) for rows in (train, test)]
        for old, new in (plain, white):
            nearest = np.linalg.norm(new[:, None] - old, axis=2).argmin(axis=1)
            yield (known[nearest] == truth).mean()

    curves = np.array([[*accuracies(kept)] for kept in counts]).T
    names = [Words("Plain scores", "未白化的得分"), Words("Whitened", "白化後")]
    kept_label = Words("Components kept", "保留的主成分個數")

    def draw(kept):
        panel = Panel(
            x=(0, 31),
            y=(0.5, 1.06),
            x_label=kept_label,
            y_label=Words("Test accuracy (%)", "測試準確率（%）"),
            y_ticks={tenths / 10: str(10 * tenths) for tenths in range(5, 11)},
        )
        for group, (curve, stroke) in enumerate(zip(curves, ("dashed", "solid"), strict=True)):
            end = (kept, curve[kept - 1])
            panel.line(np.column_stack([counts, curve])[:kept], group, stroke=stroke)
            panel.points(end, group, size=5)
            at = (np.clip(kept, 5, 27), end[1])
            panel.texts(at, [names[group]], group, nudge=(0, -22 if group else 16))
        shown = (f"{accuracy:.0%}" for accuracy in curves[:, kept - 1])
        return Frame([panel], dict(zip(names, shown, strict=True)))

    return Figure(
        title=Words("Nearest neighbors on invented data", "模擬資料上的最近鄰分類"),
        description=Words(
            "Accuracy on 400 test rows, after fitting on 60. The dashed curve, for plain scores, "
            "stays near the top. The solid curve, for whitened scores, sinks as components are "
            "added.",
            "以 60 列配適後，在 400 個測試列上的準確率。虛線是未白化的得分，一直維持在高處；"
            "實線是白化後的得分，主成分越多就越低。",
        ),
        controls=[Slider(kept_label, counts)],
        draw=draw,
    )
