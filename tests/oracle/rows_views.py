"""Views, copies and writes in place."""

import math

import numpy as np
from dtypes import (
    COMPLEX,
    DTYPES,
    LIMITS,
    Refused,
    cast,
    common_dtype,
    is_number,
    operand_as,
    stored_as,
    widened,
)
from inputs import WRITABLE
from results import exact, plain
from table import case, gives, or_refused, row


def some_axes(source, shape):
    return source.sample(range(-len(shape), 0), source.randint(0, len(shape)))


def reshape(source, shape):
    sizes = source.sample([*shape, 1], len(shape) + 1)
    if len(sizes) > 2 and source.random() < 0.5:
        sizes[:2] = [sizes[0] * sizes[1]]
    if 0 not in sizes and source.random() < 0.5:
        sizes[source.randrange(len(sizes))] = -1
    return [sizes], lambda x: x.reshape(sizes)


def permute(source, shape):
    axes = source.sample(range(len(shape)), len(shape))
    axes = [axis - source.choice([0, len(shape)]) for axis in axes]
    return [axes], lambda x: x.transpose(axes)


def transpose(source, shape):
    if not shape or source.random() < 0.2:
        return [], np.transpose
    axes = [source.axis(len(shape)) for _ in range(2)]
    return axes, lambda x: x.swapaxes(*axes)


def slice_spec(source, size):
    """For one axis: ours, and NumPy's."""
    if size and source.random() < 0.25:
        return [source.axis(size)] * 2
    ends = [source.choice([None, source.randint(-size - 2, size + 2)]) for _ in range(2)]
    parts = [*ends, source.choice([None, 1, 2, 3, -1, -2])]
    text = ":".join("" if part is None else str(part) for part in parts)
    named = zip(["start", "stop", "step"], parts, strict=True)
    fields = {name: part for name, part in named if part is not None}
    return source.choice([text.removesuffix(":"), fields]), slice(*parts)


def slicing(source, shape):
    specs = [slice_spec(source, size) for size in shape]
    start = source.randint(0, len(specs))
    specs[start : start + source.randint(0, 1)] = [("...", ...)]
    if source.random() < 0.3:
        specs.insert(source.randint(0, len(specs)), (None, None))
    return [ours for ours, _ in specs], lambda x: x[tuple(theirs for _, theirs in specs)]


def squeeze(source, shape):
    ones = [axis for axis, size in enumerate(shape) if size == 1]
    args = [source.choice(ones)] if ones and source.random() < 0.5 else []
    return args, lambda x: x.squeeze(*args)


def unsqueeze(source, shape):
    axis = source.axis(len(shape) + 1)
    return [axis], lambda x: np.expand_dims(x, axis)


def flatten(source, shape):
    if not shape or source.random() < 0.3:
        return [], np.ravel
    start, end = sorted(source.choices(range(len(shape)), k=2))
    sizes = [*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]]
    args = [axis - source.choice([0, len(shape)]) for axis in (start, end)]
    return args[:1] if args[1] == -1 else args, lambda x: x.reshape(sizes)


def flip(source, shape):
    args = source.choice([[], [some_axes(source, shape)]])
    return args, lambda x: np.flip(x, *args)


def expand(source, shape):
    sizes = [source.randint(0, 2), *(3 if size == 1 else size for size in shape)]
    return [sizes], lambda x: np.broadcast_to(x, sizes)


def unfold(source, shape):
    axis, step = source.axis(len(shape)), source.randint(1, 3)
    size = source.randint(1, max(1, min(4, shape[axis])))

    def windows(x):
        every = or_refused("shape", np.lib.stride_tricks.sliding_window_view, x, size, axis)
        return every[(slice(None),) * (axis % len(shape)) + (slice(None, None, step),)]

    return [axis, size, step], windows


def split(source, shape):
    axis = source.axis(len(shape))
    if source.random() < 0.5:
        count = source.randint(1, 3)
        return [count, axis], lambda x: or_refused("shape", np.split, x, count, axis)
    cuts = sorted(source.randint(0, shape[axis]) for _ in range(2))
    return [np.diff([0, *cuts, shape[axis]]).tolist(), axis], lambda x: np.split(x, cuts, axis)


def tile(source, _):
    reps = source.choice([2, [3], [2, 1], [1, 2, 2], [0, 2], [2, 1, 1, 1]])
    return [reps], lambda x: np.tile(x, reps)


def triangle(function):
    def make(source, _):
        k = source.choice([0, 0, 1, -1, 5, -5, 40, -40])
        return [k], lambda x: function(x, k)

    return make


def always(function):
    return lambda *_: ([], function)


# Each makes our arguments for a shape, and what NumPy does for them.
ANY_RANK = {
    "reshape": reshape,
    "permute": permute,
    "transpose": transpose,
    "T": always(np.transpose),
    "slice": slicing,
    "mT": always(lambda x: or_refused("shape", np.matrix_transpose, x)),
    "flatten": flatten,
    "squeeze": squeeze,
    "unsqueeze": unsqueeze,
    "flip": flip,
    "expand": expand,
    "clone": always(np.copy),
    "contiguous": always(np.copy),
    "tile": tile,
}
NEED_AN_AXIS = {
    "unfold": unfold,
    "split": split,
    "tril": triangle(np.tril),
    "triu": triangle(np.triu),
    "iterator": always(list),
}


@row(*ANY_RANK, *NEED_AN_AXIS)
def rearrange(op, source):
    def oracle(a, function):
        got = function(a.values)
        return [exact(x, a.dtype) for x in got] if isinstance(got, list) else exact(got, a.dtype)

    for dtype in (DTYPES + COMPLEX) * (4 if op == "slice" else 1):
        tensors = [*source.layouts(dtype, min_rank=op in NEED_AN_AXIS)]
        for a in [*tensors, source.tensor(dtype, (1, 3, 1, 2))]:
            args, function = (ANY_RANK | NEED_AN_AXIS)[op](source, a.shape)
            yield case([a, *args], oracle, a, function)


@row("asStrided")
def as_strided(_, source):
    for dtype in DTYPES * 6:
        a = source.tensor(dtype, (40,), source.choice(["contiguous", "reversed", "strided"]))
        shape = [source.randint(1, 3) for _ in range(source.randint(0, 3))]
        strides, start = [source.randint(-3, 3) for _ in shape], source.randint(18, 21)
        steps = [stride * a.storage.itemsize for stride in strides]
        values = np.lib.stride_tricks.as_strided(a.values[start:], shape, steps)
        yield gives([a, shape, strides, start * a.strides[0]], exact(values, dtype))


def saturated(a, dtype):
    if dtype not in LIMITS or dtype == "bool":
        raise Refused("dtype")
    low, high = LIMITS[dtype]
    # Python compares floats with integers exactly, and rounds halves to even.
    values = widened(a.values).ravel().tolist()
    whole = [0 if math.isnan(x) else round(min(max(x, low), high)) for x in values]
    return exact(np.array(whole, np.uint64 if low == 0 else np.int64).reshape(a.shape), dtype)


@row("to")
def to(_, source):
    for dtype in DTYPES:
        for other in DTYPES:
            for a in [source.tensor(dtype, (67,), "contiguous"), *source.layouts(dtype)]:
                yield gives([a, other], exact(a.values, other))
            for a in source.tensor(dtype, (200,)), source.tensor(dtype, source.shape()):
                yield case([a, other, {"saturate": True}], saturated, a, other)


@row("Tensor.concat", "Tensor.stack")
def join(op, source):
    stacks = op == "Tensor.stack"

    def oracle(parts, axis):
        dtype = common_dtype(*parts)
        function = np.stack if stacks else np.concatenate
        return exact(function([cast(part.values, dtype) for part in parts], axis), dtype)

    for dtype in DTYPES * 2:
        for a in source.layouts(dtype, min_rank=not stacks):
            axis, parts = source.axis(len(a.shape) + stacks), [a]
            for _ in range(source.randint(0, 2)):
                shape = list(a.shape)
                if not stacks:
                    shape[axis] = source.choice([0, 1, 2, 5])
                parts.append(source.tensor(source.choice([dtype, source.choice(DTYPES)]), shape))
            yield case([parts, axis], oracle, parts, axis)


@row("pad")
def pad(_, source):
    def oracle(a, widths, value):
        fill = operand_as(value, a.dtype)
        return exact(np.pad(a.values, widths, constant_values=fill), a.dtype)

    for dtype in DTYPES * 2:
        for a in source.layouts(dtype, min_rank=1):
            per_axis = [[source.randint(0, 2), source.randint(0, 2)] for _ in a.shape]
            widths = source.choice([1, [2, 0], per_axis, per_axis])
            value = source.choice(source.numbers(dtype))
            yield case([a, widths, plain(value)], oracle, a, widths, value)


@row("assign", "fill")
def assign(op, source):
    def oracle(a, value):
        return exact(np.broadcast_to(stored_as(value, a.dtype), a.shape), a.dtype)

    for dtype in DTYPES:
        for other in source.numbers(dtype) + (DTYPES if op == "assign" else []):
            shape = source.choice([source.shape()] * 4 + [(), (0, 3)])
            a = source.tensor(dtype, shape, source.choice(WRITABLE))
            value = other if is_number(other) else source.tensor(other, source.partner(shape))
            yield case([a, plain(value)], oracle, a, value)


@row("set")
def set_element(_, source):
    for dtype in DTYPES:
        for layout in WRITABLE:
            a = source.tensor(dtype, source.shape(), layout)
            index = [source.randrange(size) for size in a.shape]
            value = source.choice([0.1, -2.5, 300.0, 2.0**32 + 5, math.nan, -math.inf])
            values = a.values.copy()
            values[tuple(index)] = cast(value, dtype)
            yield gives([a, value, *index], exact(values, dtype))
