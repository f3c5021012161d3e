import numpy as np

from grader.figures import Figure, Frame, Panel, Slider, Words

ZEROS = np.arange(13)


def added_constant():
    deviations = 10.0**-ZEROS
    spreads = deviations / (deviations + 1e-8)
    spread = Words("Standard deviation of the result", "結果的標準差")

    def draw(k):
        panel = Panel(x=(-0.5, 12.5), y=(-0.05, 1.1), title=spread)
        panel.line(np.column_stack([ZEROS, spreads]))
        panel.points([(k, spreads[k])], groups=0)
        panel.handle((k, spreads[k]))
        before = Words("Standard deviation of the column", "這一欄的標準差")
        return Frame([panel], {before: f"{deviations[k]:g}", spread: f"{spreads[k]:.4f}"})

    return Figure(
        title=Words("A small constant in the divisor", "除數裡的小常數"),
        description=Words(
            "The spread of a standardized column, as its values are divided by 10 again and again.",
            "把一欄的數值一再除以 10，觀察標準化之後的標準差。",
        ),
        controls=[Slider(Words("Divisions by 10", "除以 10 的次數"), range(len(ZEROS)))],
        draw=draw,
    )
