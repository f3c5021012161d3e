"""What student code may import, and so which files a child may read."""

import importlib.util
import os
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Profile:
    packages: tuple[str, ...]
    banned: tuple[str, ...]
    preload: tuple[str, ...]
    spares: int = 1  # Children forked ahead, for each set of limits. Each takes 5 to 10 MB.

    @property
    def has_extras(self) -> bool:
        return set(EXTRAS) <= set(self.packages)

    def import_path(self) -> list[str]:
        """The folders that this process imports the profile's packages from."""
        return sorted({str(location.parent) for location in _locations(self.packages)})

    def readable(self) -> Iterator[Path]:
        # Never a parent as a whole: a wheel installs the reference solutions beside NumPy, and
        # site-packages may lie inside the standard library's folder.
        for folder in _standard_folders():
            yield from (p for p in folder.iterdir() if not p.name.endswith("-packages"))
        for location in _locations(self.packages):
            holes = {location.parent.joinpath(*name.split(".")) for name in self.banned}
            if any(hole.parent == location for hole in holes):
                yield from (path for path in location.iterdir() if path not in holes)
            else:
                yield location
            yield from location.parent.glob(f"{location.name}.libs")

    def listable(self) -> set[Path]:
        """Folders whose names the import system must see, or lazy imports break."""
        return _standard_folders() | {Path(folder) for folder in self.import_path()}


def transformer_path() -> list[str]:
    """Where the fork server finds IPython, which no child can read."""
    return [str(location.parent) for location in _locations(["IPython"])]


def _locations(packages: Iterable[str]) -> Iterator[Path]:
    for name in packages:
        spec = importlib.util.find_spec(name)
        if spec:
            yield from map(Path, spec.submodule_search_locations or [str(spec.origin)])


def _standard_folders() -> set[Path]:
    library = Path(sysconfig.get_path("stdlib"))
    extensions = Path(sysconfig.get_config_var("DESTSHARED") or library)
    # A Python that was moved still names the folder where it was built, which may be another's.
    return {folder for folder in (library, extensions) if os.access(folder, os.R_OK)}


# These load a system library, which a child may not open. A Python build may lack any of them.
LINKED_MODULES = (
    "bz2",
    "ctypes",
    "decimal",
    "hashlib",
    "lzma",
    "pyexpat",
    "sqlite3",
    "uuid",
    "zlib",
)

_COMMON = (
    "dataclasses",
    "fractions",
    "heapq",
    "statistics",
    "numpy.ma",
    "numpy.random",
    "numpy.typing",
)
_SCIPY = ("scipy.linalg", "scipy.special", "scipy.spatial.distance")

PROFILES = {
    "scratch": Profile(("numpy", "scipy"), banned=("scipy.cluster",), preload=(*_COMMON, *_SCIPY)),
    "library": Profile(
        packages=(
            "numpy",
            "scipy",
            "sklearn",
            "joblib",
            "cloudpickle",
            "narwhals",
            "threadpoolctl",
        ),
        banned=(),
        preload=(
            *_COMMON,
            *_SCIPY,
            "scipy.cluster.hierarchy",
            "sklearn.cluster",
            "sklearn.decomposition",
            "sklearn.metrics",
            "sklearn.preprocessing",
        ),
    ),
}

# Any exercise allows these. They make each child slower, so they have fork servers of their own.
EXTRAS = ("matplotlib", "mpl_toolkits", "pandas", "pylab", "tqdm")
_FOR_EXTRAS = (
    *("PIL", "contourpy", "cycler", "dateutil", "fontTools"),
    *("kiwisolver", "packaging", "pyparsing", "six"),
)

FORK_SERVERS = {
    **PROFILES,
    # The same rights with less loaded, which makes each child about a fifth cheaper.
    # Most work comes here, and a failing submission takes two children in a row.
    "lean": replace(PROFILES["scratch"], preload=_COMMON, spares=2),
    **{
        f"{name}+extras": replace(profile, packages=(*profile.packages, *EXTRAS, *_FOR_EXTRAS))
        for name, profile in PROFILES.items()
    },
}


def fork_server_for(profile: str, source: str) -> str:
    """One that has whatever the source may import."""
    if any(package in source for package in EXTRAS):
        return f"{profile}+extras"
    return lightest_fork_server(profile, source)


def lightest_fork_server(profile: str, source: str) -> str:
    """One without the extras. A wrong guess only means that the child imports SciPy by itself."""
    return "lean" if profile == "scratch" and "scipy" not in source else profile
