"""Matplotlib for code whose pictures nobody will see.

A figure costs more time than most right answers. So a drawing call in a submission is put off,
and is made only if its result is used as data, as in `counts, edges, _ = plt.hist(x)`. A lab, whose
figures are seen, turns that off.
"""

import functools
import importlib
import inspect
import io
import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np

from .tracebacks import FILENAME

_DEFERRED_IN = {FILENAME}
_NOT_DRAWING = ("close", "cycler", "get_cmap", "ioff", "ion", "rc_context", "xkcd")
_USES_AS_DATA = """
    array bool float int index len iter contains neg eq ne lt le gt ge
    add radd sub rsub mul rmul truediv rtruediv pow matmul rmatmul
"""


class Deferred:
    """A value that is computed when it is first used as data."""

    def __init__(self, compute: Callable[[], Any], *, is_attribute: bool = False) -> None:
        self._compute, self._is_attribute = compute, is_attribute

    @functools.cached_property
    def _value(self) -> Any:
        return self._compute()

    def __getattr__(self, name: str) -> "Deferred":
        if name.startswith("_"):
            raise AttributeError(name)
        return Deferred(lambda: getattr(self._value, name), is_attribute=True)

    def __call__(self, *args: Any, **options: Any) -> "Deferred":
        return Deferred(lambda: _call(self._value, *args, **options))

    def __getitem__(self, key: Any) -> Any:
        if self._is_attribute:  # As in `ax.spines["top"].set_visible(False)`.
            return Deferred(lambda: self._value[key])
        return self._value[key]

    def __hash__(self) -> int:
        return id(self)


def _forward(name: str) -> Callable[..., Any]:
    def method(self: Deferred, *args: Any, **options: Any) -> Any:
        value = np.asarray(self._value) if name == "__array__" else self._value
        if name == "__bool__":
            return bool(value)
        return _call(getattr(value, name), *args, **options)

    return method


for _name in _USES_AS_DATA.split():
    setattr(Deferred, f"__{_name}__", _forward(f"__{_name}__"))


def load_matplotlib() -> None:
    """In the fork server, which can still write the font list that Matplotlib makes on loading."""
    with tempfile.TemporaryDirectory(prefix="eigengrade-fonts-") as folder:
        os.environ.update(MPLCONFIGDIR=folder, MPLBACKEND="agg", MPL_IGNORE_SYSTEM_FONTS="1")
        pyplot = importlib.import_module("matplotlib.pyplot")
        del os.environ["MPLCONFIGDIR"]
    figure, axes = pyplot.subplots()  # What these load, no child has to.
    axes.hist([0, 1])
    for kind in ("svg", "png"):
        figure.savefig(io.BytesIO(), format=kind)
    pyplot.close()
    pyplot.rcParams["figure.max_open_warning"] = 0
    for name, function in list(vars(pyplot).items()):
        if inspect.isfunction(function) and name[0] != "_" and name not in _NOT_DRAWING:
            _defer(pyplot, name, _subplots if name == "subplots" else _deferred_call)
    _defer(sys.modules["matplotlib"], "use", _deferred_call)
    _defer(importlib.import_module("matplotlib.animation"), "FuncAnimation", _deferred_call)
    _defer(importlib.import_module("mpl_toolkits.mplot3d"), "Axes3D", _deferred_call)
    importlib.import_module("pylab")
    _defer_pandas_plots()


def draw_at_once(on_show: Callable[[], None]) -> None:
    """For the rest of this child's life."""
    _DEFERRED_IN.clear()
    vars(sys.modules["matplotlib"])["use"] = lambda *_, **__: None
    vars(sys.modules["matplotlib.pyplot"])["show"] = lambda *_, **__: on_show()


def _defer(owner: object, name: str, instead: Callable[..., Any]) -> None:
    """Only for calls from the submission: the libraries need real results from one another."""
    function = getattr(owner, name)

    @functools.wraps(function, updated=())
    def wrapper(*args: Any, **options: Any) -> Any:
        if sys._getframe(1).f_code.co_filename in _DEFERRED_IN:
            return instead(function, *args, **options)
        return function(*args, **options)

    setattr(owner, name, wrapper)


def _defer_pandas_plots() -> None:
    pandas = importlib.import_module("pandas")
    accessor = pandas.plotting.PlotAccessor
    for name in ("__call__", *(name for name in vars(accessor) if name[0] != "_")):
        _defer(accessor, name, _deferred_call)
    for owner in (pandas.DataFrame, pandas.Series):
        _defer(owner, "hist", _deferred_call)
    _defer(pandas.DataFrame, "boxplot", _deferred_call)


def _deferred_call(function: Callable[..., Any], /, *args: Any, **options: Any) -> Deferred:
    return Deferred(lambda: _call(function, *args, **options))


def _subplots(
    function: Callable[..., Any], nrows: int = 1, ncols: int = 1, **options: Any
) -> tuple[Deferred, Any]:
    """Its result is nearly always unpacked, which is no use as data yet."""
    made = _deferred_call(function, nrows, ncols, **options | {"squeeze": False})
    axes = np.empty((nrows, ncols), object)
    for place in np.ndindex(axes.shape):
        axes[place] = Deferred(functools.partial(lambda place: made[1][place], place))
    figure = Deferred(lambda: made[0])
    return figure, axes.squeeze()[()] if options.get("squeeze", True) else axes


def _call(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    def real(value: Any) -> Any:
        return value._value if isinstance(value, Deferred) else value

    return function(*map(real, args), **{name: real(value) for name, value in options.items()})
