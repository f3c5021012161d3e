"""Small banks, decks and gradebooks, as other programs write them. The people are made up."""

import base64
import io
import zipfile

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)

GIFT = r"""// Last year's questions
$CATEGORY: $course$/top/PCA

::center::What comes first? {
  =置中 #Variance is spread around the mean.
  ~%50%Scaling #Only if the units differ.
  ~Sorting
  ####PCA works on deviations.
}

Which are orthogonal? {~%33.33333%a ~%33.33333%b ~%33.33333%c ~%-100%d}

Is \(\nu \neq 0\) here? {T#Look again.#Yes.}

$CATEGORY: Clustering

How large is the step? {#3e-5:1e-6}

How many rounds? {#=45.8:0.2#Right. =%50%40..50#Close.}

Chaining comes from {=single =%25%single*} linkage.

Match them. {=a -> 1 =b -> 2 =c -> 3}

Discuss. {}
"""

AIKEN = """Which method needs $k$?
A. DBSCAN
B) K-means
ANSWER: B

K. Pearson 提出了什麼方法？
A. PCA
B. t-SNE
C. 以上皆非
ANSWER: A

A question with no key
A. One
B. Two
"""

MOODLE = f"""<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category"><category><text>$course$/top/PCA/Scree</text></category></question>
<question type="multichoice">
  <name><text>Scree</text></name>
  <questiontext format="html">
    <text><![CDATA[<p onclick="go()">Where is the <b>elbow</b> of \\\\(d_j^2\\\\)?</p>
      <img src="@@PLUGINFILE@@/scree%20plot.png" alt="碎石圖"><script>go()</script>]]></text>
    <file name="scree plot.png" path="/" encoding="base64">{base64.b64encode(PNG).decode()}</file>
  </questiontext>
  <defaultgrade>2.5000000</defaultgrade>
  <single>true</single>
  <answer fraction="100"><text>At two</text><feedback><text>It bends.</text></feedback></answer>
  <answer fraction="-25"><text>At nine</text></answer>
</question>
<question type="numerical">
  <questiontext format="plain_text"><text>Is 1 &lt; x? Give x.</text></questiontext>
  <answer fraction="100"><text>45.8</text><tolerance>0.2</tolerance></answer>
  <answer fraction="0"><text>*</text><feedback><text>Add again.</text></feedback></answer>
</question>
<question type="shortanswer">
  <questiontext><text>Name it.</text></questiontext>
  <usecase>1</usecase>
  <answer fraction="100"><text>PCA</text></answer>
</question>
<question type="truefalse">
  <questiontext><text>Signs matter.</text></questiontext>
  <answer fraction="0"><text>true</text></answer>
  <answer fraction="100"><text>false</text></answer>
</question>
<question type="ddmarker"><questiontext><text>Drag.</text></questiontext></question>
</quiz>
""".replace("\\\\", "\\")


def moodle_question(type_, html, rest=""):
    stem = f'<questiontext format="html"><text><![CDATA[{html}]]></text></questiontext>'
    return f'<question type="{type_}">{stem}{rest}</question>\n'


def _each(shape, *rows):
    return "".join(shape.format(*row.split("|")) for row in rows)


_DATASETS = _each(
    "<dataset_definition><name><text>{}</text></name><dataset_item><value>{}</value></dataset_item>"
    "<dataset_item><value>{}</value></dataset_item></dataset_definition>",
    "lambda|3.0|6",
    "all of it|12|8",
)
MOODLE_KINDS = "<quiz>{}</quiz>".format(
    moodle_question("description", "Read <b>this</b> first.")
    + moodle_question(
        "matching",
        "Match them.",
        _each(
            "<subquestion><text>{}</text><answer><text>{}</text></answer></subquestion>",
            *("PCA|Variance", "K-means|Centroids", "|Density"),
        ),
    )
    + moodle_question(
        "ordering",
        "Order them.",
        _each("<answer><text>{}</text></answer>", "Center", r"Find \(X^TX\)", "Project"),
    )
    + moodle_question(
        "cloze",
        "Run {1:SA:=PCA#Yes~%50%SVD}(once), keep {2:NUMERICAL:=2:0.5} axes, and "
        r"{1:MCS:=plot~drop#Not \(\frac{a\}{b\}\)} them.",
    )
    + moodle_question(
        "ddwtos",
        "[[2]] joins, and [[1]] splits.",
        _each(
            "<dragbox><text>{}</text><group>{}</group></dragbox>", "DIANA|1", "AGNES|1", "Other|2"
        ),
    )
    + moodle_question(
        "calculated",
        r"Share of \(d = {lambda}\) in {all of it}?",
        '<answer fraction="100"><text>{lambda} / {all of it}</text><tolerance>0.04</tolerance>'
        f'</answer><answer fraction="0"><text>*</text></answer>{_DATASETS}',
    )
    + moodle_question(
        "calculatedmulti",
        "Twice {lambda}?",
        _each(
            '<answer fraction="{}"><text>{}</text></answer>', "100|{=2*{lambda}}", "0|{={lambda}}"
        )
        + _DATASETS,
    )
)


def canvas_item(kind, html, rules="", choices=""):
    return f"""<item ident="{kind}" title="{kind}">
<itemmetadata><qtimetadata><qtimetadatafield>
  <fieldlabel>question_type</fieldlabel><fieldentry>{kind}_question</fieldentry>
</qtimetadatafield></qtimetadata></itemmetadata>
<presentation>
  <material><mattext texttype="text/html"><![CDATA[{html}]]></mattext></material>
  <response_lid><render_choice>{choices}</render_choice></response_lid>
</presentation>
<resprocessing><respcondition>
  <conditionvar>{rules}</conditionvar><setvar>100</setvar><displayfeedback linkrefid="why"/>
</respcondition></resprocessing>
<itemfeedback ident="why"><material><mattext>因為如此</mattext></material></itemfeedback>
</item>"""


def canvas_quiz(*items):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="q" title="Week 3"><section>{"".join(items)}</section></assessment>
</questestinterop>"""


_CHOICES = "".join(
    f'<response_label ident="{c}"><material><mattext>{c}</mattext></material></response_label>'
    for c in "abc"
)
CANVAS = canvas_quiz(
    canvas_item(
        "multiple_choice",
        r'<img data-equation-content="\lambda_1" src="https://canvas.invalid/equation"> is largest'
        ' in <img src="$IMS-CC-FILEBASE$/media/a%20b.png?canvas_download=1" alt="plot">',
        "<varequal>b</varequal>",
        _CHOICES,
    ),
    canvas_item(
        "multiple_answers",
        "Pick two",
        "<and><varequal>a</varequal><not><varequal>b</varequal></not><varequal>c</varequal></and>",
        _CHOICES,
    ),
    canvas_item("short_answer", "Type it", "<varequal>a*b</varequal>"),
    canvas_item("essay", "Discuss"),
)


def _canvas_parts(kind, html, *parts):
    """Each part is its name and the letter of its right choice."""
    lids = _each(
        '<response_lid ident="response_{0}"><material><mattext>{0}</mattext></material>'
        f"{_CHOICES}</response_lid>",
        *parts,
    )
    rules = _each('<varequal respident="response_{}">{}</varequal>', *parts)
    empty = "<response_lid><render_choice></render_choice></response_lid>"
    return canvas_item(kind, html, rules).replace(empty, lids)


CANVAS_KINDS = canvas_quiz(
    canvas_item("text_only", "Read this."),
    _canvas_parts("matching", "Match.", "x|b", "y|c"),
    _canvas_parts("multiple_dropdowns", "Pick [x] and [y]: now.", "x|b", "y|c"),
    _canvas_parts("fill_in_multiple_blanks", "Type [blank_1].", "blank_1|a"),
    canvas_item("ordering", "Order.", _each("<varequal>{}</varequal>", *"cab"), _CHOICES),
    canvas_item("calculated", "Double [x]: go.").replace(
        "</item>",
        "<answer_tolerance>10%</answer_tolerance>"
        '<var_set><var name="x">5</var><answer>10.0</answer></var_set></item>',
    ),
)

ANKI_TEXT = """#separator:tab
#html:true
#guid column:1
#tags column:4
g1\t變異數 \\\\(\\\\sigma^2\\\\)\t<b>Spread</b>, squared\tkmeans old
g2\t"Axes have length {{c1::one}}, and are ""fixed"" up to {{c2::sign}}"\t\t
""".replace("\\\\", "\\")

CARDS_CSV = 'front,back\n質心,"The mean, of a cluster"\n"Two\nlines",$x^2$\n'

CANVAS_GRADES = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW (11),Essay (12),Final Score\r\n"
    ",,,,,Manual Posting,,\r\n"
    "    Points Possible,,,,,20.00,5.00,(read only)\r\n"
    '"Mei, 林",901,id-mei,m,A,,4.50,90.0\r\n'
    '"Jun, 陳",902,ID-JUN,j,A,EX,N/A,\r\n'
    '"Stranger, A",id-mei,nobody,s,A,7.00,,\r\n'
    '"Student, Test",904,,t,A,,,\r\n'
)

MOODLE_GRADES = (
    '名字,姓氏,學號,電子郵件信箱,"作業: HW (實得分數)",最後從這個課程下載\n'
    "美,林,id-mei,,-,1700000000\n"
    "俊,陳,,jun@example.com,3.00,1700000000\n"
)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


CANVAS_ZIP = zipped({"imsmanifest.xml": "<m/>", "q/q.xml": CANVAS, "web/media/a b.png": PNG})
