import numpy as np

from grader.figures import Figure, Frame, Panel, Slider, Words
from grader.reference.trees import cost_complexity, gain, gini, grow, leaves_of, rss

LEAVES = Words("Leaves", "葉節點數")


def one_cut():
    hours, passed = np.arange(1, 11), np.array([0, 0, 1, 0, 0, 1, 1, 0, 1, 1])
    thresholds = hours[:-1] + 0.5

    def children(threshold):
        sides = hours < threshold, hours >= threshold
        return np.array([np.bincount(passed[side], minlength=2) for side in sides])

    gains = [gain(children(threshold)) for threshold in thresholds]

    def draw(threshold):
        counts, label = children(threshold), Words("Threshold", "門檻")
        students = Panel(
            x=(0, 11),
            y=(-0.7, 1.7),
            x_label=Words("Hours of study", "讀書時數"),
            y_ticks={0: Words("Fail", "未過"), 1: Words("Pass", "通過")},
        )
        students.line([(threshold, -0.7), (threshold, 1.7)], stroke="dashed")
        students.points(np.column_stack([hours, passed]), passed, size=6)
        students.handle((threshold, 0.5))
        plot = Panel(x=(0, 11), y=(0, 0.2), x_label=label, y_label=Words("Gain", "增益"))
        plot.bars(thresholds, gains)
        plot.points((threshold, gain(counts)), 1, size=6)
        values = {
            Words("Left, fail : pass", "左側（未過 : 通過）"): "{} : {}".format(*counts[0]),
            Words("Right, fail : pass", "右側（未過 : 通過）"): "{} : {}".format(*counts[1]),
            Words("Gini, left and right", "左右的吉尼不純度"): "{:.2f}, {:.2f}".format(
                *map(gini, counts)
            ),
            Words("Gain", "增益"): f"{gain(counts):.3f}",
        }
        return Frame([students, plot], values)

    return Figure(
        title=Words("Ten invented students and one cut", "十位學生的假想資料，只切一刀"),
        description=Words(
            "Students studied for 1 to 10 hours, and those at 3, 6, 7, 9 and 10 passed. A dashed "
            "line cuts them in two. Bars show the gain of each cut, highest between 5 and 6 hours.",
            "學生的讀書時數從 1 到 10，其中 3、6、7、9、10 小時的人通過。虛線把他們分成兩邊。"
            "長條是每種切法的增益，切在 5 與 6 小時之間最高。",
        ),
        controls=[Slider(Words("Threshold", "門檻"), list(thresholds))],
        draw=draw,
    )


def samples():
    """Training and test rows. Class 1 fills a corner, and 15% of the labels are flipped."""
    rng = np.random.default_rng(3)
    for count in (80, 2000):
        X = rng.uniform(0, 10, (count, 2))
        yield X, ((X > [4, 3]).all(axis=1) ^ (rng.random(count) < 0.15)).astype(int)


def corners(splits):
    """Of each leaf's box."""
    boxes = [np.array([[0.0, 0], [10, 10]])]
    for leaf, split in splits:
        boxes.append(boxes[leaf].copy())
        boxes[leaf][1, split.feature] = boxes[-1][0, split.feature] = split.threshold
    return [[(a, b), (c, b), (c, d), (a, d)] for (a, b), (c, d) in boxes]


def growing_tree():
    training, test = samples()
    X, y = training
    splits = list(grow(X, y))
    sizes = range(1, len(splits) + 2)

    def votes(size):
        leaves = leaves_of(X, splits[: size - 1])
        return np.array([np.bincount(y[leaves == leaf]).argmax() for leaf in range(size)])

    def error(size, rows, classes):
        return 100 * np.mean(votes(size)[leaves_of(rows, splits[: size - 1])] != classes)

    curves = [[(size, error(size, *part)) for size in sizes] for part in (training, test)]

    def draw(size):
        plane = Panel(x=(0, 10), y=(0, 10), x_label="x₁", y_label="x₂", equal=True)
        boxes = np.array(corners(splits[: size - 1]))
        plane.segments(boxes, np.roll(boxes, 1, axis=1), stroke="faint")
        plane.areas(boxes[votes(size) == 1], 1)
        plane.points(X, y)
        label = Words("Error (%)", "錯誤率（%）")
        plot = Panel(x=(0, sizes[-1] + 1), y=(0, 50), x_label=LEAVES, y_label=label)
        plot.line(curves[0], 2, stroke="dashed")
        plot.line(curves[1], 3)
        plot.texts([(13, 9), (13, 29)], [Words("Training", "訓練"), Words("New", "新資料")], [2, 3])
        now = [curve[size - 1] for curve in curves]
        plot.points(now, [2, 3], size=6)
        values = {
            Words("Training error", "訓練錯誤率"): f"{now[0][1]:.1f}%",
            Words("Error on 2,000 new points", "2,000 個新點的錯誤率"): f"{now[1][1]:.1f}%",
        }
        caption = Words("Shaded boxes predict triangles.", "有底色的方框預測三角形。")
        return Frame([plane, plot], values, caption)

    return Figure(
        title=Words("A tree grows on 80 invented points", "用 80 個虛構的點建一棵樹"),
        description=Words(
            "Each split cuts a box in two. Shaded boxes predict triangles. Three boxes find "
            "the upper right corner, and later ones isolate stray points. Training error falls "
            "to 0, while the error on new points is lowest at three leaves and then rises.",
            "每次分割把一個方框切成兩個，有底色的方框預測三角形。三個方框就找出了右上角，之後的"
            "方框只是圈住零星的點。訓練錯誤率降到 0，新資料的錯誤率則在三個葉節點時最低，"
            "之後回升。",
        ),
        controls=[Slider(LEAVES, sizes)],
        draw=draw,
    )


def pruning():
    y = np.array([1, 3, 10, 14])
    subtrees = [np.split(y, cuts) for cuts in ([], [2], [2, 3], [1, 2, 3])]
    costs, sizes = np.array([sum(map(rss, tree)) for tree in subtrees]), np.arange(1, 5)

    def draw(alpha):
        totals = cost_complexity(costs, sizes, alpha)
        best, x = totals.argmin(), np.arange(1, 5)
        fit = Panel(x=(0.5, 4.5), y=(0, 16), x_label="x", y_label="y", x_ticks=x)
        means = np.concatenate([np.full(len(leaf), leaf.mean()) for leaf in subtrees[best]])
        fit.line(np.column_stack([np.add.outer(x, [-0.5, 0.5]).ravel(), means.repeat(2)]), 1)
        fit.points(np.column_stack([x, y]), 0, size=6)
        top, label = 1.2 * totals.max(), Words("RSS + α × leaves", "RSS + α × 葉節點數")
        plot = Panel(x=(0.5, 4.5), y=(0, top), x_label=LEAVES, y_label=label, x_ticks=sizes)
        plot.bars(sizes, totals, sizes == best + 1)
        plot.texts(np.column_stack([sizes, totals]), [f"{t:g}" for t in totals], nudge=(0, 11))
        values = {Words("Leaves kept", "留下的葉節點"): f"{best + 1}", "RSS": f"{costs[best]:g}"}
        return Frame([fit, plot], values)

    return Figure(
        title=Words("The price of a leaf, on four invented points", "四個虛構的點與葉節點的代價"),
        description=Words(
            "A step function fits the responses 1, 3, 10 and 14. Bars show the penalized cost of "
            "trees with one to four leaves. As α rises, the lowest bar moves to fewer leaves.",
            "階梯函數配適 1、3、10、14 四個反應值。長條是一到四個葉節點的樹加上懲罰後的成本。"
            "α 越大，最低的長條就越往葉節點少的一邊移。",
        ),
        controls=[Slider("α", (0, 1, 3, 5, 7, 10, 20, 50, 90, 120))],
        draw=draw,
    )
