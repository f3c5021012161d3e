"""Reading and searching lessons, and the links that lead back to them."""

import gzip
import html
import json
import re
import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from django.test import Client

from eigengrade.chapters.lesson_outputs import saved_outputs
from eigengrade.chapters.library import chapters
from tests.support.sources import PCA, UNCENTERED

CHAPTER = chapters()["unsupervised"]
CHINESE = {"Accept-Language": "zh-TW"}
QUERIES = Path(__file__).parents[1] / "lessons/queries.toml"
FIGURE = "lessons/kmeans/figures/elbow.json"


def get(person, path, headers):
    return person.browser.get(f"/courses/{person.course.id}/{path}", headers=headers)


def found(person, query):
    return [(f["lesson"], f["section"]) for f in person.visit("lessons/", q=query).context["found"]]


def standing(person, topic):
    rows = person.visit("lessons/").text.split('<ol class="card standings">')[1].split("<li>")
    [row] = [row for row in rows if f'href="{topic}/"' in row]
    return dict(re.findall(r">(\w+) <strong>(.*?)</strong>", row))


def links_in(page):
    return set(map(html.unescape, re.findall(r'href="([^"]*\?pitfall=[^"]*)"', page)))


@pytest.fixture
def cleared_up(mei):
    """The misconceptions that a page links to. Each link must lead to a section that has it."""
    lesson = cache(lambda path: mei.browser.get(path).text)

    def follow(link):
        address = urlsplit(link)
        key = address.query.removeprefix("pitfall=")
        section = lesson(address.path).split(f'<section id="{address.fragment}"')[1]
        assert f'data-misconception="{key}"' in section.partition("</section>")[0]
        return key

    return lambda page: set(map(follow, links_in(page)))


def test_every_lesson_reads_in_both_languages_and_leads_on(mei):
    assert sum(bool(topic.lesson) for topic in CHAPTER.topics) == 17
    for topic in CHAPTER.topics:
        onward = [f"quizzes/{topic.key}/", f"cards/browse/?topic={topic.key}"]
        onward += [f"exercises/{content.key}/" for content in topic.problems]
        for language, title in topic.title.items():
            page = get(mei, f"lessons/{topic.key}/", {"Accept-Language": language}).text
            assert f"<h1>{html.escape(title)}</h1>" in page
            assert re.findall(r'href="\.\./\.\./(.*?)"', page.split('id="onward"')[1]) == onward


def test_every_lesson_has_a_self_check_with_one_right_option_and_a_reason_for_each(mei):
    for topic in CHAPTER.topics:
        checks = mei.visit(f"lessons/{topic.key}/").text.split('class="card check"')[1:]
        assert checks, topic.key
        for check in checks:
            options = re.match(r"(?s).*?(<label.*?</label>)\s*</div>", check)[1]
            verdicts = re.findall(r'class="why (\w+)">. (?:Right|Not quite)\. [^\s]', options)
            assert (len(verdicts), verdicts.count("right")) == (options.count("<input"), 1)


@pytest.mark.parametrize(
    ("queries", "topic"),
    [
        (["dendrogram", "樹狀圖", "ＤＥＮＤＲＯＧＲＡＭ"], "hierarchical-clustering"),
        (["scree plot", "陡坡圖", "碎石圖"], "pca-choosing-components"),  # No lesson has the last.
        (["perplexity", "困惑度", "t-SNE 困惑度"], "manifold-learning"),
    ],
)
def test_search_finds_a_term_by_its_name_in_either_language(queries, topic, mei):
    assert {query: found(mei, query)[0][0] for query in queries} == dict.fromkeys(queries, topic)


def test_the_right_lesson_comes_first_for_nine_queries_in_ten(mei):
    queries = tomllib.loads(QUERIES.read_text())["queries"]
    missed = [query for query, right in queries.items() if found(mei, query)[0][0] not in right]
    assert len(missed) <= len(queries) / 10, missed


@pytest.mark.parametrize(
    ("query", "topic"),
    [
        *((query, "kmeans") for query in ("K-means分群", "Lloyd’s algorithm", "minibatch")),
        *((query, "pca-directions") for query in ("PCA", "centering is optional")),
        *((query, "density-clustering") for query in ("DBSCAN", "mean-shift", "ε")),
        *((query, "manifold-learning") for query in ("KL", "KL散度", "tsne")),
        ("PCA白化", "pca-scaling-whitening"),
        ('"scree plot"', "pca-choosing-components"),
        ("ARI", "cluster-validation"),
    ],
)
def test_a_section_comes_first_however_it_is_typed(query, topic, mei):
    first = mei.fetch(f"search/?{urlencode({'q': query})}").json()["results"][0]
    assert (first["kind"], first["lesson"]) == ("section", topic)
    assert 20 < len(first["excerpt"]) < 200


def test_what_is_found_is_shown_in_the_language_of_the_reader(mei):
    [(topic, section), *_] = found(mei, "whitening")
    [title] = [s.title for s in CHAPTER.lessons[topic].sections["zh-hant"] if s.key == section]
    page = get(mei, "lessons/?q=白化", CHINESE).text
    assert f'{topic}/#{section}"><span class="grow"><strong>{title}<' in page
    assert "<mark>白化</mark>" in page


@pytest.mark.parametrize("query", ["frac", "<zebra>(", "\0", "x" * 5000])
def test_a_search_that_finds_nothing_says_so(query, mei):
    page = mei.visit("lessons/", q=query).text
    assert "Nothing has those words." in page
    assert "<zebra>(" not in page


def test_the_glossary_knows_other_spellings(mei):
    for query, key in (("kmeans", "K-means"), ("主成份", "主成分")):
        assert key in str(mei.visit("glossary/", q=query).context["terms"][0][0].name)


def test_a_block_shows_its_output_and_runs_as_edited(mei, jun):
    assert all(saved_outputs(each).keys() == each.runs.keys() for each in CHAPTER.lessons.values())
    for key, output in saved_outputs(CHAPTER.lessons["kmeans"]).items():
        block = mei.visit("lessons/kmeans/").text.split(f'id="run-{key}"')[1].split("</div>")[0]
        assert output["printed"] in html.unescape(block)
        assert block.count("<img") == len(output["figures"])
    told = mei.send("lessons/kmeans/run/", code="print('<b>', 6 * 7)\n1 / 0").text
    assert "&lt;b&gt; 42" in told
    assert "ZeroDivisionError" in told
    assert jun.visit(f"snippets/{mei.enrollment.snippets.get().pk}/").status_code == 404


def test_an_exercise_and_a_quiz_link_back_to_their_lesson(mei):
    for page in (mei.page("pca/"), mei.visit("quizzes/pca-directions/")):
        assert '/lessons/pca-directions/">The lesson' in page.text


def test_once_a_mistakes_card_is_learned_something_fresh_is_offered(mei):
    mei.submit(UNCENTERED)
    assert "A fresh question" not in mei.visit().text
    mei.rate(mei.due()[0], 4)
    page = mei.visit()
    assert "A fresh question" in page.text
    assert page.context["fresh"]["skip-centering"].key != "pca"
    assert mei.misconceptions() == ["skip-centering"]  # A card alone puts nothing right.


def test_progress_counts_my_own_reading_quiz_code_and_cards(mei, jun):
    untouched = standing(mei, "pca-directions")
    cards = untouched["Cards"].removeprefix("0/")
    assert untouched == {"Reading": "–", "Quiz": "–", "Coding": "0/2", "Cards": f"0/{cards}"}
    other_topic = standing(mei, "kmeans")

    mei.send("lessons/pca-directions/read/")
    mei.start("pca-directions").finish()
    mei.submit(UNCENTERED)
    assert "Worth another look 1" in mei.visit("lessons/").text
    mei.rate(mei.due()[0], 3)  # The card for that mistake.
    mei.submit(PCA)

    expected = {"Reading": "✓", "Quiz": "0%", "Coding": "1/2", "Cards": f"1/{cards}"}
    assert standing(mei, "pca-directions") == expected
    assert (standing(jun, "pca-directions"), standing(mei, "kmeans")) == (untouched, other_topic)


def test_marking_as_read_can_be_repeated_and_undone(mei):
    def read():
        return [lesson["slug"] for lesson in mei.every("lessons/") if lesson["read"]]

    for _ in range(2):
        assert mei.send("lessons/kmeans/read/").url.endswith("/lessons/kmeans/#onward")
    assert read() == ["kmeans"]
    assert "You have read this" in mei.visit("lessons/kmeans/").text
    mei.send("lessons/kmeans/read/", unread="")
    assert read() == []


def test_exercise_feedback_links_to_the_section(mei, cleared_up):
    page = mei.browser.get(f"/submissions/{mei.submit(UNCENTERED)['id']}/").text
    assert cleared_up(page) == {"skip-centering"}


def test_quiz_feedback_links_to_the_section_once_it_is_answered(mei, exam, cleared_up):
    sitting = mei.start(exam.key)
    assert cleared_up(sitting.page()) == set()
    sitting.choose(0, "as is")
    assert cleared_up(sitting.page()) == {"skip-centering"}


def test_the_card_under_review_links_to_the_section(mei, cleared_up):
    mei.submit(UNCENTERED)
    assert cleared_up(mei.visit("cards/review/").text) == {"skip-centering"}


def test_every_misconception_is_linked_from_a_card(mei, cleared_up):
    numbers = mei.visit("cards/browse/").context["page"].paginator.page_range
    pages = "".join(mei.visit("cards/browse/", page=number).text for number in numbers)
    assert cleared_up(pages) == set(CHAPTER.misconceptions)


def test_every_misconception_that_feedback_can_name_has_a_section():
    named = {key for content in CHAPTER.exercises.values() for key in content.misconceptions}
    named |= {key for q in CHAPTER.questions.values() for key in q.template.misconceptions}
    assert "skip-centering" in named
    assert named <= set(CHAPTER.cleared_up_in)


def test_a_figure_comes_zipped_in_my_language_and_only_once(mei):
    plain, zipped = mei.visit(FIGURE), get(mei, FIGURE, {"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(zipped.content)) == plain.json()
    held = {"If-None-Match": plain["ETag"]}
    assert get(mei, FIGURE, held).status_code == 304
    assert get(mei, FIGURE, held | CHINESE).json()["title"] != plain.json()["title"]


def test_lessons_are_for_members_of_the_course(mei, assistant, outsider):
    for path in ("lessons/", "lessons/kmeans/", "lessons/summary/", FIGURE):
        visitors = (mei.browser, assistant.browser, outsider.browser, Client())
        answers = [visitor.get(f"/courses/{mei.course.id}/{path}") for visitor in visitors]
        assert [answer.status_code for answer in answers] == [200, 200, 404, 302]


def test_what_is_not_there_is_not_found(mei):
    answers = [
        mei.visit("lessons/nothing/"),
        mei.visit("lessons/kmeans/figures/spiral.json"),
        mei.send("lessons/nothing/read/"),
    ]
    assert [answer.status_code for answer in answers] == [404, 404, 404]
