# mypy: allow-untyped-defs, allow-untyped-decorators, allow-untyped-calls, disable-error-code="call-arg"
"""Eight floats as one value in a kernel, which stays in the processor's vector registers.

Such values can be added, subtracted and multiplied. Arrays must be contiguous, with the lanes as their last axis, and
indices are not checked.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR, _LANE = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(
        lambda _, builder, __, values: getattr(builder, instruction)(*values, flags=["contract"])
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index = signature.args[:2]
    array = context.make_array(kind)(context, builder, values[0])
    row = context.cast(builder, values[1], index, types.intp)
    return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [row])


@intrinsic
def load(_, array, row):
    """`array.reshape(-1, WIDTH)[row]`."""
    return _LANES(array, row), lambda context, builder, *call: builder.load(_address(context, builder, *call), align=8)


@intrinsic
def store(_, array, row, lanes):
    """`array.reshape(-1, WIDTH)[row] = lanes`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, row, lanes), generate


@intrinsic
def add_to(_, array, row, lanes):
    """`array.reshape(-1, WIDTH)[row] += lanes`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        builder.store(builder.fadd(builder.load(address, align=8), values[2], flags=["contract"]), address, align=8)

    return types.void(array, row, lanes), generate


@intrinsic
def halves(_, first, second):
    """One number in each lane of the first half, and another in each of the second."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pair = builder.insert_element(builder.insert_element(_VECTOR(None), values[0], _LANE(0)), values[1], _LANE(1))
        choice = ir.Constant(ir.VectorType(_LANE, WIDTH), [2 * lane // WIDTH for lane in range(WIDTH)])
        return builder.shuffle_vector(pair, pair, choice)

    return _LANES(types.float64, types.float64), generate
