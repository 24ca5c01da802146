# mypy: allow-untyped-calls
"""Numba's compiler, made to say when it is at work, and to spare a bare kernel the work that it does not need.

Numba optimises each function, then its module, and all of that again in each caller. One run over the whole is enough.
The libraries here override private methods. If Numba renames those, compiling only takes longer.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from goose_markov.runtime import compiling

_NEEDLESS_PASSES = {"InlineClosureLikes", "NopythonRewrites"}
"""These serve closures, comprehensions and array expressions."""


class _OuterLibrary(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = str(self.codegen.target_data)


class _InnerLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Its code is only ever run as part of a caller, which optimises it."""


class AnnouncedCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        with compiling.under_way():
            return super().compile_extra(func)


class OuterCompiler(AnnouncedCompiler):
    library_class: Any = _OuterLibrary

    def define_pipelines(self) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()
        pipelines = super().define_pipelines()
        for pipeline in pipelines:
            pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in _NEEDLESS_PASSES]
            pipeline.finalize()
        return pipelines


class InnerCompiler(OuterCompiler):
    library_class = _InnerLibrary
