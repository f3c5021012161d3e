import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.pca import pca, variance_along

X = dataset(__file__, "people.csv").X
MEAN, S = X.mean(axis=0), np.cov(X.T)
AXES, SCORES, VARIANCES = pca(X, 2)
BEST = np.degrees(np.arctan2(AXES[0, 1], AXES[0, 0]))
HEIGHT, WEIGHT = Words("Height (cm)", "身高（公分）"), Words("Weight (kg)", "體重（公斤）")
ANGLE, VARIANCE = Words("Angle", "角度"), Words("Variance", "變異數")
COVARIANCE = Words("Covariance", "共變異數")


def unit(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def people():
    return Panel(x=(139, 195), y=(31, 87), x_label=HEIGHT, y_label=WEIGHT, equal=True)


def two_shadows():
    shadows = [X, X * [1, 0] + [0, 31], X * [0, 1] + [139, 0]]
    spreads = [np.trace(S), S[0, 0], S[1, 1]]

    def draw(onto):
        panel = people()
        panel.segments(X, shadows[onto], stroke="faint")
        panel.points(X, hollow=True)
        panel.points(shadows[onto], 0)
        share = f"{spreads[onto] / spreads[0]:.0%}"
        return Frame([panel], {VARIANCE: f"{spreads[onto]:.2f}", Words("Kept", "保留"): share})

    names = [Words("Both", "兩者"), Words("Height", "身高"), Words("Weight", "體重")]
    return Figure(
        title=Words("Twelve invented people and their shadows", "十二個人的假想資料與兩道影子"),
        description=Words(
            "The points rise from short and light to tall and heavy. They drop onto the height "
            "axis or the weight axis, and the two shadows are about equally wide.",
            "各點從矮而輕一路升到高而重。它們落到身高軸或體重軸上，兩道影子差不多一樣寬。",
        ),
        controls=[Choice(Words("Keep", "留下"), dict(enumerate(names)))],
        draw=draw,
    )


def turning_line():
    angles = range(0, 226, 3)
    curve = [(angle, variance_along(S, unit(angle))) for angle in angles]

    def draw(angle):
        v = unit(angle)
        variance, feet = variance_along(S, v), MEAN + np.outer((X - MEAN) @ v, v)
        cloud, plot = people(), Panel(x=(0, 225), y=(0, 220), x_label=ANGLE, y_label=VARIANCE)
        cloud.line([MEAN - 25 * v, MEAN + 25 * v], stroke="dashed")
        cloud.segments(X, feet, stroke="faint")
        cloud.line(MEAN + np.sqrt(variance) * np.array([-v, v]), 1, stroke="bold")
        cloud.points(X, hollow=True)
        cloud.points(feet, 0)
        cloud.handle(MEAN + 25 * v)
        plot.line(curve, 0)
        plot.points((angle, variance), 1, size=6)
        kept = {VARIANCE: f"{variance:.2f}", Words("Kept", "保留"): f"{variance / np.trace(S):.0%}"}
        peak = Words(f"The curve peaks at {BEST:.1f}°.", f"曲線在 {BEST:.1f}° 達到最高點。")
        return Frame([cloud, plot], kept, peak if angle % 180 == round(BEST) else "")

    return Figure(
        title=Words("Turn the line, or drag its end", "轉動這條線，也可以拖曳端點"),
        description=Words(
            "The twelve people are projected onto a dashed line through their mean. A bold "
            "segment spans one standard deviation to either side. The second plot is variance "
            "against angle: a wave that is highest at 45° and 225°, and lowest at 135°.",
            "十二個人投影到通過平均數的虛線上，粗線段是左右各一個標準差。第二張圖是變異數對角度的"
            "波形，在 45° 與 225° 最高，在 135° 最低。",
        ),
        controls=[Slider(ANGLE, angles, unit="°")],
        draw=draw,
    )


def turning_grid():
    def draw(angle):
        grid, panel = np.array([unit(angle), unit(angle + 90)]), people()
        for along, across in (grid, grid[::-1]):
            through = MEAN + np.outer(range(-12, 13, 6), across)
            panel.segments(through - 22 * along, through + 22 * along, stroke="faint")
        panel.arrows(MEAN, MEAN + 22 * grid, 1)
        panel.texts(MEAN + 25 * grid, ["1", "2"], 1)
        panel.points(X, 0)
        turned = grid @ S @ grid.T
        values = {
            Words("Variance on 1", "軸 1 的變異數"): turned[0, 0],
            Words("Variance on 2", "軸 2 的變異數"): turned[1, 1],
            Words("Their sum", "兩者之和"): np.trace(turned),
            COVARIANCE: turned[0, 1],
        }
        return Frame([panel], {name: f"{value:z.2f}" for name, value in values.items()})

    angles = {angle: f"{angle:.3g}" for angle in (*range(0, 45, 5), BEST)}
    return Figure(
        title=Words("The grid turns, and the people stay", "格線在轉，人不動"),
        description=Words(
            "A square grid with axes 1 and 2 turns about the mean until axis 1 lies along the "
            "cloud. No point moves.",
            "帶有軸 1 與軸 2 的方格繞著平均數轉動，直到軸 1 順著點雲的方向。沒有任何一點移動。",
        ),
        controls=[Slider(ANGLE, angles, unit="°")],
        draw=draw,
    )


def five_steps():
    steps = {
        Words("1. Raw data", "1. 原始資料"): Words("Each point is a person.", "每個點是一個人。"),
        Words("2. Center", "2. 置中"): Words("The mean is now 0.", "平均數現在是 0。"),
        Words("3. Covariance", "3. 共變異數"): Words(
            "The ellipse draws the covariance matrix. It leans.", "橢圓畫出共變異數矩陣，它是斜的。"
        ),
        Words("4. Eigenvectors", "4. 特徵向量"): Words(
            "They are the ellipse's own axes.", "它們正是橢圓本身的兩個軸。"
        ),
        Words("5. Rotate", "5. 旋轉"): Words(
            "In the new coordinates, nothing leans.", "換成新座標後，橢圓不再傾斜。"
        ),
    }
    arms = 1.6 * np.sqrt(VARIANCES)[:, None] * AXES
    ellipse = unit(np.linspace(0, 360, 49)).T @ arms

    def draw(step):
        turn = AXES.T if step == 4 else np.eye(2)
        names = ("PC1", "PC2") if step == 4 else (HEIGHT, WEIGHT)
        centered = Panel(x=(-28, 28), y=(-28, 28), x_label=names[0], y_label=names[1], equal=True)
        panel, points = (centered, (X - MEAN) @ turn) if step else (people(), X)
        panel.points(points, 0)
        panel.points(points.mean(axis=0), -1, size=5)
        if step >= 2:
            panel.line(ellipse @ turn, stroke="dashed")
        if step >= 3:
            panel.arrows((0, 0), arms @ turn, 1)
            panel.texts(arms @ turn, ["PC1", "PC2"], 1, nudge=(8, 14))
        spread = np.cov(points.T)
        values = {
            Words("Mean", "平均數"): "({}, {})".format(*points.mean(axis=0).round().astype(int)),
            Words("Variances", "變異數"): "{:.2f}, {:.2f}".format(*np.diag(spread)),
            COVARIANCE: f"{spread[0, 1]:z.2f}",
        }
        return Frame([panel], values, [*steps.values()][step])

    return Figure(
        title=Words("PCA in five steps", "PCA 的五個步驟"),
        description=Words(
            "The cloud is centered, wrapped in a leaning ellipse, given two perpendicular arrows, "
            "and then shown with those arrows as its axes. A cross marks the mean.",
            "點雲先置中，再套上一個傾斜的橢圓，加上兩支互相垂直的箭頭，最後以這兩支箭頭為座標軸。"
            "叉號是平均數。",
        ),
        controls=[Slider(Words("Step", "步驟"), dict(enumerate(steps)))],
        draw=draw,
    )
