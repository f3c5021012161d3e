"""Staff see submissions that are alike, and `similar` says the same of files."""

import io
import json
import tomllib
from pathlib import Path
from random import Random

from django.core.management import call_command

from eigengrade.chapters.library import exercises
from eigengrade.chapters.likeness import solution_source
from tests.support.disguises import disguised

from .conftest import Person

CLASS = Path(__file__).parents[2] / "benchmarks/programs/class/kmeans-lloyd.toml"
PROGRAMS = tomllib.loads(CLASS.read_text())["programs"]


def similar(folder, sources):
    for name, source in sources.items():
        (folder / name).write_text(source)
    files = [str(folder / name) for name in sources]
    call_command("similar", "kmeans-lloyd", *files, "--json", stdout=(out := io.StringIO()))
    found = json.loads(out.getvalue())
    pairs = {(Path(pair["a"]).name, Path(pair["b"]).name) for pair in found["pairs"]}
    return pairs, [Path(each["file"]).name for each in found["like_solution"]]


def test_disguised_copies_are_found_and_what_is_no_code_hides_none(tmp_path, sandbox, monkeypatch):
    monkeypatch.setattr("eigengrade.site.management.commands.similar.shared_sandbox", sandbox)
    content, rng = exercises()["unsupervised/kmeans-lloyd"], Random(0)
    sources = {f"{n}.py": program for n, program in enumerate(PROGRAMS[:12])}
    sources |= {f"copy-{n}.py": disguised(PROGRAMS[n], "lloyd", rng) for n in range(4)}
    sources |= {"public.py": disguised(solution_source(content), "lloyd", rng)}
    sources |= {"blank-a.py": content.starter, "blank-b.py": content.starter, "empty.py": ""}
    sources |= {"deep.py": f"def lloyd(): return {'-' * 9000}1", "broken.py": "def lloyd(:"}
    assert similar(tmp_path, sources) == (
        {(f"{n}.py", f"copy-{n}.py") for n in range(4)},
        ["public.py"],
    )


def test_staff_see_a_pair_side_by_side_and_no_grade_changes(mei, jun, course, assistant, assign):
    homework = assign("kmeans-lloyd")
    copy = disguised(PROGRAMS[0], "lloyd", Random(0)) + "\n# <b>mine</b>"
    for who, code in ((mei, PROGRAMS[0]), (jun, copy), (Person("kai", course), PROGRAMS[1])):
        who.submit(code, "kmeans-lloyd", homework)
    jun.submit(PROGRAMS[2], "kmeans-lloyd")  # Later practice hides nothing.
    assert "copies/kmeans-lloyd/" in assistant.visit("copies/").text
    [(a, b, *_rest)] = assistant.visit("copies/kmeans-lloyd/").context["pairs"]
    assert {a.enrollment, b.enrollment} == {mei.enrollment, jun.enrollment}
    page = assistant.visit(f"copies/kmeans-lloyd/{a.pk}/{b.pk}/").text
    assert page.count("<mark>") > 8
    assert "&lt;b&gt;mine" in page
    assert jun.marks() == mei.marks() == [("graded", "10.00")]
