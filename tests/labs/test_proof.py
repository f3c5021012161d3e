"""A lab's author is told what is wrong with it."""

import pytest

from eigengrade.chapters.copies import as_one_file
from eigengrade.chapters.lab_files import lab_content, lab_file
from eigengrade.chapters.library import chapters
from eigengrade.chapters.scaffolding import lab_template
from grader.labs import prove_lab
from grader.one_file import Malformed
from grader.sandbox.labs.description import describe_lab
from tests.support.labs import HEIGHTS

RIGHT = "    return people - people.mean()"


def faults_in(source):
    try:
        found = prove_lab(lab_file(source, describe_lab(source)), [1])
    except Malformed as error:
        return [error.key]
    return [finding["key"] for finding in found if finding["is_fault"]]


@pytest.mark.parametrize("source", [HEIGHTS, lab_template()], ids=["small", "template"])
def test_a_sound_one_passes(source):
    assert faults_in(source) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("rng.normal", "__import__('numpy').random.default_rng(0).normal", "sample-constant"),
        ("heights(rng)", "heights(rng, penguins)", "unknown-file"),
        ("def cloud(centered)", "def cloud(later)", "unknown-step"),
        ("def raw(people):\n    return people", f"def raw(people):\n{RIGHT}", "mistake-passes"),
        (RIGHT, "    return people.sample(5, random_state=0).mean()", "step-ambiguous"),
        (RIGHT, "    import numpy; return numpy.linalg.svd(people)[2]", "step-ambiguous"),
        (RIGHT, "    return people.nothing", "step-raised"),
        (RIGHT, "    return print", "step-type"),
        (
            "@checked(points=5)",
            "def ok(centered):\n    return True\n@checked(accepts=ok)",
            "step-lax",
        ),
        ("plt.plot(", "print(", "no-figure"),
        ("def meaning", "def people", "name-taken"),
        ("costs=2", "costs=4", "bad-option"),
    ],
)
def test_a_fault_is_found(old, new, fault):
    assert old in HEIGHTS
    assert fault in faults_in(HEIGHTS.replace(old, new))


@pytest.mark.parametrize("lab", chapters()["unsupervised"].labs.values(), ids=lambda lab: lab.key)
def test_a_copy_reads_as_the_original_does_in_chinese(lab):
    source = as_one_file(lab, "zh-hant")
    copy = lab_content(lab_file(source, describe_lab(source)))

    def texts(content):
        prompts = [step.prompt["zh-hant"] for step in content.steps.values()]
        return prompts, [(m.title["zh-hant"], m.hint["zh-hant"]) for m in content.mistakes.values()]

    assert (copy.key, texts(copy)) == (f"my-{lab.key}", texts(lab))
