"""Compiled kernels: cached on disk where that is possible, and run on plain threads."""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from goose_markov.runtime.pipelines import AnnouncedCompiler, InnerCompiler, OuterCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
_BARE: dict[str, Any] = {"_nrt": False, "pipeline_class": OuterCompiler}
_IMPORT = re.compile(r"^ *from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, and may fuse a multiplication with an addition.

    Numba caches beside the source or, in a read-only install, in the user's cache folder. With neither, the
    kernel is compiled anew in each process.
    """
    return _compiled(function, pipeline_class=AnnouncedCompiler)


def bare_kernel(function: Function) -> Function:
    """A kernel that neither makes nor returns an array, and has no closure or comprehension. It compiles far sooner."""
    return _compiled(function, **_BARE)


def summing_kernel(function: Function) -> Function:
    """A bare kernel that may also add in any order, without which a sum cannot use the processor's vectors."""
    return _compiled(function, **_BARE, fastmath={"contract", "reassoc"})


def inner_kernel(function: Function) -> Function:
    """A bare kernel that only other kernels call. It is compiled once, and not for each constant that it is given."""
    return register_jitable(**_OPTIONS | _BARE | {"pipeline_class": InnerCompiler})(function)


def inlined(function: Function) -> Function:
    """A short function that is copied into each kernel that calls it. This is how a bare kernel is given a slice."""
    return cast(Function, numba.njit(inline="always")(function))


def _compiled(function: Function, **options: Any) -> Function:
    # Numba watches only the function's own file, though it compiles in the functions and constants of others. It names
    # its cache files after the function, so a name that changes with those other files keeps the cache fresh.
    root = Path(inspect.getfile(function)).parents[function.__module__.count(".")]
    function.__qualname__ = f"{function.__name__}_{_digest(root, function.__module__)}"
    compiled: Any = numba.njit(nogil=True, **_OPTIONS | options)(function)
    with suppress(RuntimeError):  # there is no folder to write to
        compiled._cache = _DispensableCache(function)  # `cache=True` sets this to Numba's own class
    return cast(Function, compiled)


class _DispensableCache(FunctionCache):
    """If this cache is damaged or cannot be written, the kernel is compiled again and no error is raised."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # unpickling a damaged file can raise nearly anything
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except Exception:
            self._forget()

    def _forget(self) -> None:
        """Remove this kernel's files. Half a save could leave an index that names the code of another signature."""
        with suppress(OSError):
            for file in Path(self.cache_path).glob(f"*.{self._py_func.__qualname__}-*"):
                file.unlink()


@cache
def _digest(root: Path, module: str) -> str:
    """Hash a module's source, and that of every module of its package that it reaches by `from ... import`."""
    digest, names = hashlib.sha256(), [module]
    for name in names:  # the list grows as it is read
        if (file := root / f"{name.replace('.', '/')}.py").is_file():
            digest.update(source := file.read_bytes())
            for origin, imported in _IMPORT.findall(source.decode()):
                if origin.partition(".")[0] == module.partition(".")[0]:
                    found = [origin, *(f"{origin}.{word}" for word in re.findall(r"\w+", imported))]
                    names += [each for each in found if each not in names]
    return digest.hexdigest()[:12]
