import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.pca import pca, pve, rebuild, standardize

HEIGHT, WEIGHT = Words("Height", "身高"), Words("Weight", "體重")
SUBJECTS = [
    Words("Math", "數學"),
    Words("Physics", "物理"),
    Words("English", "英文"),
    Words("History", "歷史"),
]
MARKS = [  # Invented: a row for each subject, and a column for each student.
    [92, 85, 78, 88, 70, 62, 74, 55, 66, 48, 58, 45],
    [88, 89, 72, 82, 73, 58, 70, 59, 61, 52, 62, 47],
    [86, 72, 90, 79, 66, 81, 58, 72, 69, 63, 49, 52],
    [90, 70, 85, 83, 62, 78, 61, 75, 66, 60, 53, 48],
]
SHARE = Words("Share of variance", "解釋變異比例")


def signed(number):
    return f"{number:z.2f}".replace("-", "−")


def bars_of(X, names, m):
    panel = Panel(
        x=(-0.6, len(names) - 0.4),
        y=(-1, 1),
        y_label=Words(f"Loading on PC{m + 1}", f"PC{m + 1} 的負荷量"),
        x_ticks=dict(enumerate(names)),
    )
    weights = pca(X, 2)[0][m]
    panel.line([(-0.6, 0), (len(names) - 0.4, 0)], stroke="faint")
    panel.bars(range(len(names)), weights, weights < 0, width=0.55)
    panel.texts([*enumerate(weights + 0.12 * np.sign(weights))], [*map(signed, weights)])
    return panel


def signed_bars():
    X = dataset(__file__, "people.csv").X
    captions = [
        Words("One sign: overall size.", "同號：整體體型。"),
        Words("Opposite signs: lean against stocky.", "異號：瘦長對比壯碩。"),
    ]

    def draw(m):
        panel = bars_of(X, [HEIGHT, WEIGHT], m)
        return Frame([panel], {SHARE: f"{pve(X, 2)[m]:.2%}"}, captions[m])

    return Figure(
        title=Words("Loadings for twelve invented people", "十二個人的假想資料：負荷量"),
        description=Words(
            "One bar for each variable. On PC1 both point up. On PC2 height points up and weight "
            "points down, about equally far.",
            "每個變數一根長條。在 PC1 兩根都朝上；在 PC2 身高朝上、體重朝下，長度差不多。",
        ),
        controls=[Choice(Words("Component", "主成分"), {0: "PC1", 1: "PC2"})],
        draw=draw,
    )


def four_subjects():
    X = np.transpose(MARKS)
    scores = pca(X, 2)[1]

    def draw(m):
        plot = Panel(
            x=(-50, 50),
            y=(-30, 30),
            title=Words("Scores, with the two extremes' marks", "得分，以及兩端學生的四科成績"),
            x_label="PC1",
            y_label="PC2",
            equal=True,
        )
        ends = scores[:, m].argsort()[[0, -1]]
        plot.points(scores, hollow=True)
        plot.points(scores[ends], 2, size=6)
        anchors = ("middle", "middle") if m else ("start", "end")
        for end, anchor, up in zip(ends, anchors, (-1, 1), strict=True):
            marks = " ".join(map(str, X[end]))
            plot.texts(scores[end], [marks], anchor=anchor, nudge=(0, 15 * up))
        return Frame([bars_of(X, SUBJECTS, m), plot], {SHARE: f"{pve(X, 2)[m]:.1%}"})

    return Figure(
        title=Words("Twelve invented students, four subjects", "十二位學生的四科成績（假想資料）"),
        description=Words(
            "Four bars show a component's loadings, and twelve points show the students' scores. "
            "On PC1 every bar points up. On PC2 math and physics point one way, and English and "
            "history the other. The students at either end are labeled with their marks.",
            "四根長條是主成分的負荷量，十二個點是學生的得分。在 PC1 每根長條都朝上；在 PC2，"
            "數學、物理朝一邊，英文、歷史朝另一邊。兩端的學生標有四科成績。",
        ),
        controls=[Choice(Words("Component", "主成分"), {0: "PC1", 1: "PC2"})],
        draw=draw,
    )


def two_moves():
    X = dataset(__file__, "people.csv").X
    mean, (axes, scores, _) = X.mean(axis=0), pca(X, 2)
    shares = [(0, 0), (0.25, 0), (0.5, 0), (0.75, 0), (1, 0), (1, 0.5), (1, 1)]
    captions = {
        0: Words("Start at the mean, marked by a cross.", "從叉號所在的平均數出發。"),
        4: Words("PC1 has done all it can.", "PC1 能走的都走完了。"),
        6: Words("Two scores reach the person exactly.", "兩個得分恰好走到這個人。"),
    }

    def draw(step):
        moved = scores[-1] * shares[step]
        corner, end = rebuild(np.array([moved * [1, 0], moved]), axes, mean)
        panel = Panel(
            x=(149, 191),
            y=(38, 80),
            x_label=Words("Height (cm)", "身高（公分）"),
            y_label=Words("Weight (kg)", "體重（公斤）"),
            equal=True,
        )
        panel.segments(mean - [[20], [6]] * axes, mean + [[27], [6]] * axes, stroke="faint")
        panel.texts(mean + [[28], [8]] * axes, ["PC1", "PC2"], nudge=(4, 2))
        panel.points(X[:-1], hollow=True)
        panel.points(X[-1], 0, size=6)
        panel.texts(X[-1], ["(185, 72)"], nudge=(4, -17))
        panel.points(mean, -1, size=5)
        if moved[0]:
            panel.arrows(mean, corner, 1)
        if moved[1]:
            panel.arrows(corner, end, 2)
        values = {
            Words("Along PC1", "沿 PC1"): signed(moved[0]),
            Words("Along PC2", "沿 PC2"): signed(moved[1]),
            HEIGHT: f"{end[0]:.1f} cm",
            WEIGHT: f"{end[1]:.1f} kg",
        }
        return Frame([panel], values, captions.get(step, ""))

    return Figure(
        title=Words("From the mean to one invented person", "從平均數走到假想資料中的一個人"),
        description=Words(
            "A long arrow grows from the mean along PC1. A short one then turns at a right angle, "
            "along PC2, and ends on the person who is 185 cm tall and weighs 72 kg.",
            "一支長箭頭從平均數沿 PC1 伸出，接著一支短箭頭轉直角沿 PC2 前進，"
            "停在身高 185 公分、體重 72 公斤的人身上。",
        ),
        controls=[Slider(Words("Step", "步驟"), range(len(shares)))],
        draw=draw,
    )


def arrests_biplot():
    X, states, variables = dataset(__file__, "usarrests.csv")
    california = states.index("California")

    def draw(scaled):
        data, unit = (standardize(X, ddof=1), 1) if scaled else (X, 50)
        (axes, scores, _), stretch = pca(data, 2), 3.5 * unit
        panel = Panel(
            x=(-3.4 * unit, 4.4 * unit),
            y=(-3 * unit, 4 * unit),
            title=Words(f"Arrows: loadings × {stretch:g}", f"箭頭：負荷量 × {stretch:g}"),
            x_label="PC1",
            y_label="PC2",
            equal=True,
        )
        tips = stretch * axes.T
        panel.points(scores, 0, size=2.5, hollow=True)
        panel.points(scores[california], 0)
        panel.arrows((0, 0), tips, 1)
        nudges = [(16, -13), (32, -8), (0, 12), (24, -6), (12, 14)]
        if not scaled:
            nudges = [(0, -26), (8, -18), (0, 12), (22, 10), (12, 14)]
        places, names = [*tips, scores[california]], [*variables, Words("California", "加州")]
        for at, name, nudge, group in zip(places, names, nudges, (1, 1, 1, 1, 0), strict=True):
            panel.texts(at, [name], group, nudge=nudge)
        values = {Words("PC1's share", "PC1 的解釋比例"): f"{pve(data, 1)[0]:.1%}"} | {
            Words(f"{name} on PC1", f"{name} 的 PC1 負荷量"): f"{weight:.3f}"
            for name, weight in zip(variables[:2], axes[0], strict=False)
        }
        return Frame([panel], values)

    return Figure(
        title=Words(
            "USArrests: states as points, variables as arrows", "USArrests：點是州，箭頭是變數"
        ),
        description=Words(
            "Standardized, the three crime arrows point right and UrbanPop points mostly up. "
            "Unscaled, the states flatten into a band, Assault lies along PC1, UrbanPop lies along "
            "PC2, and Murder's arrow nearly vanishes.",
            "標準化時，三種犯罪的箭頭朝右，UrbanPop 大致朝上。不縮放時，各州壓成扁平的一帶，"
            "Assault 貼著 PC1，UrbanPop 貼著 PC2，Murder 的箭頭幾乎消失。",
        ),
        controls=[
            Choice(
                Words("Columns", "各欄"),
                {True: Words("Standardized", "標準化"), False: Words("Only centered", "只置中")},
            )
        ],
        draw=draw,
    )
