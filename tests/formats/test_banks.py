"""What each question format gives, and what it says of the rest."""

from decimal import Decimal

import pytest

from eigengrade.chapters.marking import mark
from eigengrade.chapters.markup import render
from eigengrade.formats.banks import read_bank
from eigengrade.formats.convert import posed_from
from tests.support.material import (
    AIKEN,
    CANVAS,
    CANVAS_ZIP,
    GIFT,
    MOODLE,
    PNG,
    canvas_item,
    canvas_quiz,
)


def read(text):
    return read_bank(text.encode())


def answers(question):
    return [(a.interval or a.text, str(a.weight), a.feedback) for a in question.answers]


def skipped(reading):
    return [(remark.place.number, remark.key, remark.detail) for remark in reading.skipped]


def credit(question, response):
    return mark(posed_from(question), response).credit


def test_gift():
    single, multiple, truth, tiny, numeric, text, matching, essay = (reading := read(GIFT)).items
    assert skipped(reading) == []
    assert [part.prompt for part in matching.parts] == [*"abc"]
    assert (essay.kind, essay.prompt) == ("essay", "Discuss.")
    assert (single.title, single.category, tiny.category) == ("center", "PCA", "Clustering")
    assert answers(single) == [
        ("置中", "1", "Variance is spread around the mean."),
        ("Scaling", "1/2", "Only if the units differ."),
        ("Sorting", "0", ""),
    ]
    assert single.remarks == {"always": "PCA works on deviations."}
    assert (multiple.kind, credit(multiple, ["o1", "o2", "o3"])) == ("multiple", 1)
    assert truth.prompt == r"Is $\nu \neq 0$ here?"
    assert answers(truth) == [("True", "1", "Yes."), ("False", "0", "Look again.")]
    assert answers(tiny) == [("[0.000029, 0.000031]", "1", "")]
    assert [credit(numeric, typed) for typed in ("46", "46.01", "51")] == [1, 0.5, 0]
    assert "Chaining comes from _____ linkage." in render(text.prompt)
    assert [credit(text, typed) for typed in ("Single", "single link", "ward")] == [1, 0.25, 0]


@pytest.mark.parametrize(
    ("gift", "prompt", "first"),
    [
        (r"Is a\=b \{\}? {=1\:2 ~\~3}", "Is a=b {}?", "1:2"),
        (r"One\ntwo {=a ~b}", "One  \ntwo", "a"),
        (r"What is \(\frac{a}{b}\)? {=\(x = 1\) ~b}", r"What is $\frac{a}{b}$?", "$x = 1$"),
        (r"What is $$\\frac\{a\}\{b\}$$? {=a ~b}", r"What is $\frac{a}{b}$?", "a"),
        ("It costs $5 or $6 {=$5 ~$6}", r"It costs \$5 or \$6", r"\$5"),
        ("[html]<i>x</i> &lt; 2 {=[plain]<b> ~b}", "*x* < 2", "<b>"),
        ("Spread out {\n=a\n\n~b\n}", "Spread out", "a"),
    ],
)
def test_gifts_escapes_and_formulas(gift, prompt, first):
    [question] = read(gift).items
    assert (question.prompt, question.answers[0].text) == (prompt, first)


@pytest.mark.parametrize(
    ("gift", "reason"),
    [
        ("Q {~a ~b}", "no-key"),
        ("Q {#abc}", "not-a-number"),
        ("Q {#1,234}", "ambiguous-number"),
        ("Q {~%150%a ~b}", "weight"),
        ("{=a ~b}", "no-prompt"),
        ("Q {=a ~b} and {=c ~d}", "several-braces"),
        ("Q =a ~b}", "several-braces"),
        ("Q {=a -> 1 =b}", "no-match"),
    ],
)
def test_a_question_that_cannot_be_asked_is_listed_and_the_others_are_read(gift, reason):
    reading = read(f"First {{T}}\n\n{gift}\n\nLast {{F}}")
    assert [found[:2] for found in skipped(reading)] == [(3, reason)]
    assert [question.prompt for question in reading.items] == ["First", "Last"]


def test_aiken():
    first, second = (reading := read(AIKEN)).items
    assert answers(first) == [("DBSCAN", "0", ""), ("K-means", "1", "")]
    assert (first.prompt, second.prompt) == (r"Which method needs \$k\$?", AIKEN.split("\n")[5])
    assert second.keeps_order
    assert skipped(reading) == [(12, "no-answer-line", "")]


def test_moodle_xml():
    choice, numeric, text, truth = (reading := read(MOODLE)).items
    [(name, image)] = reading.files.items()
    assert choice.prompt == f"Where is the **elbow** of $d_j^2$?\n\n![碎石圖](/files/{name})"
    assert (image, choice.category, choice.points) == (PNG, "PCA/Scree", Decimal("2.5"))
    assert answers(choice) == [("At two", "1", "It bends."), ("At nine", "-1/4", "")]
    assert [credit(numeric, typed) for typed in ("45.6", "46", "46.001")] == [1, 1, 0]
    assert mark(posed_from(numeric), "7").chosen[0].why["en"] == "Add again."
    assert [credit(text, typed) for typed in ("PCA", "pca")] == [1, 0]
    assert answers(truth) == [("True", "0", ""), ("False", "1", "")]
    assert skipped(reading) == [(31, "kind", "ddmarker")]


def test_a_canvas_package():
    choice, multiple, text, essay = (reading := read_bank(CANVAS_ZIP)).items
    [(name, image)] = reading.files.items()
    assert (choice.prompt, image) == (rf"$\lambda_1$ is largest in ![plot](/files/{name})", PNG)
    assert answers(choice) == [("a", "0", ""), ("b", "1", "因為如此"), ("c", "0", "")]
    picks = (["o1", "o3"], ["o1"], ["o1", "o2"])
    assert [credit(multiple, picked) for picked in picks] == [1, 0.5, 0]
    assert [credit(text, typed) for typed in ("A*B", "a and b")] == [1, 0]
    assert (essay.kind, choice.category, reading.skipped) == ("essay", "Week 3", [])


def test_canvas_xml_alone_says_that_its_image_is_missing():
    assert [remark.key for remark in read(CANVAS).warnings] == ["no-file"]


@pytest.mark.parametrize(
    ("rules", "interval"),
    [
        ("<varequal>4</varequal>", "[4, 4]"),
        ('<varequal margintype="percent" margin="10">-50</varequal>', "[-55, -45]"),
        ('<varequal margintype="absolute" margin="0.5">4</varequal>', "[3.5, 4.5]"),
        ("<vargte>1</vargte><varlte>2</varlte>", "[1, 2]"),
        ("<varequal>2</varequal><vargt>1.95</vargt><varlte>2.05</varlte>", "(1.95, 2.05]"),
    ],
)
def test_each_of_canvas_tolerances(rules, interval):
    [question] = read(canvas_quiz(canvas_item("numerical", "Q", rules))).items
    assert question.answers[0].interval == interval


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ('<a href="javascript:go()">x</a><script>go()</script>', "<p>x</p>"),
        ('<img src="https://elsewhere.invalid/a.png" onerror="go()">', ">a.png</a>"),
        ("&lt;script&gt;go()&lt;/script&gt;", "&lt;script&gt;go()"),
        (
            "![x](https://elsewhere.invalid/a.png) *y* # z",
            "![x](https://elsewhere.invalid/a.png) *",
        ),
        ("x<sup>2</sup> a<sub>ij</sub>", "x² aᵢⱼ"),
        ("<pre>if a:\n    b</pre>", "<code>if a:\n    b\n</code>"),
        ("<table><tr><td>a|b</td><td>c</td></tr><tr><td>1</td></tr></table>", "<th>a|b</th>"),
        ("<ol><li>a<ul><li>b</li></ul></li></ol>", "<li>b</li>"),
        ("<b>置中，</b>然後", "<strong>"),
        (r"2\(x\)3", "<math>"),
        (r"\(\nosuchcommand\)", r"<code>\nosuchcommand</code>"),
    ],
)
def test_html_keeps_its_meaning_and_loads_and_runs_nothing(html, shown):
    item = canvas_item("short_answer", html, "<varequal>a</varequal>")
    page = render(read(canvas_quiz(item)).items[0].prompt)
    assert shown in page
    assert not any(part in page for part in ("<script", "<img", "javascript:", "onerror"))


@pytest.mark.parametrize("text", [GIFT, AIKEN, MOODLE, CANVAS], ids=["gift", "aiken", "xml", "qti"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp950"])
def test_as_windows_saves_it(text, encoding):
    assert read_bank(text.replace("\n", "\r\n").encode(encoding), encoding) == read(text)
