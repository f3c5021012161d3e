"""A lab as content, whether it lies in a chapter or was pasted into a page."""

from collections.abc import Mapping
from pathlib import Path

from grader.labs import LabFile
from grader.labs.starter import as_source, starter_cells
from grader.one_file import Malformed
from grader.one_file.proof import fault_of, sentence
from grader.sandbox.labs.description import LabDescription, describe_lab, is_lab

from .chapter import LabContent, StepText
from .files import BUNDLED, Faults
from .wordings import Wording, Wordings, read_translations


def is_lab_file(path: Path) -> bool:
    return is_lab(Faults().read(path))


def load_lab(path: Path, faults: Faults) -> LabContent | None:
    """Only its text is read here."""
    source = faults.read(path)
    try:
        file = lab_file(source, describe_lab(source), path.parent.parent / "data")
    except Malformed as error:
        faults.add(path, sentence(fault_of(error), "en"))
        return None
    return lab_content(file, read_translations(path, file.description, faults), path)


def lab_file(source: str, about: LabDescription, *folders: Path) -> LabFile:
    """It may name the bundled chapter's data, and that in these folders. Else it is Malformed."""
    data = data_files(*folders)
    names = about["parameters"][1:]
    for name in (name for name in names if name not in data):
        raise Malformed("unknown-file", about["line"], name=name, choices=", ".join(data))
    return LabFile(source, about, [data[name] for name in names])


def data_files(*folders: Path) -> dict[str, Path]:
    """The bundled chapter's CSV files and those in these folders, by the names that code uses."""
    paths = (p for f in (BUNDLED / "unsupervised/data", *folders) for p in sorted(f.glob("*.csv*")))
    return {path.name.partition(".")[0].replace("-", "_"): path for path in paths}


def lab_content(
    file: LabFile, translations: Mapping[str, Wording] = {}, path: Path = Path()
) -> LabContent:
    about = file.description
    wordings = Wordings(about, translations)
    steps = {
        name: StepText(
            key=name,
            kind=step["kind"],
            points=step["points"],
            title=wordings.text(f"step {name}"),
            prompt=wordings.text(f"prompt {name}"),
            mistakes={mistake["key"]: mistake["costs"] for mistake in step["mistakes"]},
        )
        for step in about["steps"]
        for name in [step["function"]]
    }
    return LabContent(
        key=about["key"],
        difficulty=about["difficulty"],
        starter=as_source(starter_cells(about).values()),
        path=path,
        source=file.source,
        file=file,
        steps=steps,
        **wordings.of_problem(),
    )
