# mypy: allow-untyped-defs, allow-untyped-decorators, allow-untyped-calls
"""Giving a bare kernel any number of arrays, as a table of their addresses. The caller must keep the arrays alive."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray


def whereabouts(array: NDArray[Any]) -> tuple[int, int, int]:
    """The address of a contiguous array of one or two axes, and the lengths of its first axis and its last."""
    assert array.flags.c_contiguous and array.ndim in (1, 2)
    return array.ctypes.data, array.shape[0], array.shape[-1]


@intrinsic
def arrays_at(_, table, like):
    """The tuple of arrays that has the types of `like`, and whose `whereabouts` are the rows of a table."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers, arrays = context.make_array(table)(context, builder, values[0]).data, []
        for row, kind in enumerate(like):
            address, *lengths = (builder.load(cgutils.gep(builder, numbers, 3 * row + at)) for at in range(3))
            array, item = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
            size = context.get_constant(types.intp, context.get_abi_sizeof(item))
            strides = [size] if kind.ndim == 1 else [builder.mul(lengths[1], size), size]
            data = builder.inttoptr(address, array.data.type)
            populate_array(array, data, lengths[: kind.ndim], strides, size, meminfo=None)
            arrays.append(array._getvalue())
        return context.make_tuple(builder, like, arrays)

    return like(table, like), generate
