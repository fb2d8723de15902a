"""Writes seeded cases for the layers, with NumPy's and gguf's results: python cases.py FOLDER."""

import itertools
import json
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
from formulas import ACTIVATIONS, FORMULAS
from gguf import GGMLQuantizationType, quants
from safetensors.numpy import save_file
from training_formulas import TRAINING_FORMULAS

rng = np.random.default_rng(8)
HALVES = [np.float16, ml_dtypes.bfloat16]
tensors, layers, matrices = {}, [], []


def stored(value):
    if not isinstance(value, np.ndarray):
        return value
    name = str(len(tensors))
    tensors[name] = np.array(value, order="C")
    return {"tensor": name}


def widened(value):
    is_numbers = isinstance(value, np.ndarray) and value.dtype != bool
    return value.astype(float) if is_numbers else value


def case(op, *args, **options):
    formula = (FORMULAS | TRAINING_FORMULAS)[op]
    result = formula(*map(widened, args), **{k: widened(v) for k, v in options.items()})
    given = [*map(stored, args), *([{k: stored(v) for k, v in options.items()}] if options else [])]
    layers.append({"op": op, "args": given, "expected": stored(np.asarray(result))})


def normal(*shape, dtype="f", scale=1):
    return np.asarray(rng.standard_normal(shape) * scale).astype(dtype)


def pick(*choices):
    return choices[rng.integers(len(choices))]


def any_float():
    return pick("f", "f", "f", *HALVES)


def maybe(value):
    return pick(value, None)


def activations():
    edges = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1e-30, 1e30, -1e30, 88, -88, 200], "f")
    for x in (np.linspace(-20, 20, 4001, dtype="f"), edges, normal(), normal(0, 3)):
        for op in ("relu", "sigmoid", "silu", "gelu"):
            case(op, x)
        case("gelu", x, approximate=True)
    for dtype in (*HALVES, "i1"):
        case("gelu", normal(7, 9, dtype=dtype, scale=3))


def rows():
    for length in (*range(1, 21), 33, 384, 1027, 50_001):
        x = normal(3, length, dtype=any_float(), scale=pick(1, 30))
        weight, bias = (maybe(normal(length, dtype=any_float())) for _ in range(2))
        case("softmax", x)
        case("logSoftmax", x)
        case("layerNorm", x, weight, bias, eps=pick(1e-5, 1e-12))
        case("rmsNorm", x, weight, eps=1e-3)
    for op, axis in itertools.product(("softmax", "logSoftmax"), (0, 1, -2)):
        case(op, normal(5, 19, 6), axis)
        case(op, normal(2, 0, 3), axis)
    inf = np.inf
    masked = [[1, -inf, 2], [-inf] * 3, [3e38, -3e38, 3e38], [1, np.nan, 2], [inf, 0, 0]]
    case("softmax", np.array(masked, "f"))
    case("logSoftmax", np.array(masked[:2] + masked[3:], "f"))
    for x in (normal(2, 99) + 1e4, normal(2, 99, scale=1e30), np.full((1, 9), 7, "f")):
        case("layerNorm", x)
        case("rmsNorm", x)
    for shape in ((4, 3), (2, 5, 7), (2, 3, 9, 17)):
        mean, variance, weight, bias = (normal(shape[1]) for _ in range(4))
        case("batchNorm", normal(*shape), mean, variance**2, maybe(weight), maybe(bias), eps=1e-3)
        x = normal(*shape, dtype=any_float())
        case("batchNormTraining", x, mean, variance**2, maybe(weight), maybe(bias))
    for shape, groups in (((4, 6), 2), ((2, 6, 7), 3), ((2, 4, 9, 17), 2), ((1, 3, 50), 3)):
        weight, bias = normal(shape[1]), normal(shape[1])
        case("groupNorm", normal(*shape, dtype=any_float()), groups, maybe(weight), maybe(bias))
    for x in (normal(2, 2, 99) + 1e4, normal(2, 2, 99, scale=1e30), np.full((1, 2, 20), 7, "f")):
        case("groupNorm", x, 1)
    for dim in (2, 6, 64, 70):
        case("rope", normal(2, 3, 5, dim, dtype=any_float()))
        case("rope", normal(4, dim), offset=100_000, base=1e5)


def linears():
    sizes = itertools.product((1, 2, 3, 4, 5, 17, 130), (1, 3, 8, 40, 1100), (1, 7, 83))
    for tokens, inputs, outputs in (*sizes, (9, 1048, 500), (0, 4, 3), (2, 0, 3), (2, 4, 0)):
        for dtype in ("f", pick(*HALVES)):
            weight = normal(outputs, inputs, dtype=dtype, scale=max(inputs, 1) ** -0.5)
            x, bias = normal(tokens, inputs, dtype=any_float()), maybe(normal(outputs))
            case("linear", x, weight, bias, activation=pick(*ACTIVATIONS))
    case("linear", normal(16), normal(5, 16, dtype="i1", scale=9))
    case("linear", normal(2, 3, 16), normal(5, 16))
    for tokens, dtype in itertools.product((1, 9), HALVES):
        weight = normal(9, 16, dtype=dtype, scale=1e-5)
        case("linear", normal(tokens, 16, scale=1e5), weight)
        case("linear", normal(tokens, 16, scale=1e3), weight)
        weight[2, 3], weight[5, 15] = np.inf, np.nan
        case("linear", normal(tokens, 16), weight, normal(9))


def attentions():
    for queries, keys in itertools.product((1, 3, 5, 16, 33, 70), (0, 1, 7, 81, 170)):
        for causal in (False, True):
            heads, dim, dtype = pick(1, 2), pick(3, 8, 32, 32), any_float()
            q = normal(2, heads * pick(1, 3), queries, dim, dtype=any_float())
            k, v = (
                normal(2, heads, keys, dim, dtype=dtype),
                normal(2, heads, keys, pick(dim, 5, 16)),
            )
            shape = pick((queries, keys), (2, 1, 1, keys), (queries, 1))
            hidden = np.where(rng.random(shape) < 0.3, -np.inf, normal(*shape)).astype("f")
            mask = pick(None, rng.random(shape) < 0.7, hidden)
            case("attention", q, k, v, mask=mask, causal=causal, **pick({}, {"scale": 0.7}))
    case("attention", normal(2, 1, 6, 1030), normal(1, 1, 9, 1030), normal(1, 1, 9, 2))


def images():
    for _ in range(150):
        groups, inputs, outputs = pick(1, 1, 2, 5), pick(1, 1, 3, 8), pick(1, 2, 7, 43)
        size = pick((1, 1), (3, 3), (2, 5))
        x = normal(pick(1, 2), groups * inputs, pick(9, 14), pick(9, 12, 31), dtype=any_float())
        weight = normal(groups * outputs, inputs, *size, dtype=any_float(), scale=0.2)
        options = {
            "stride": pick(1, 1, 2, [3, 1], 50),
            "padding": pick(0, 1, [0, 3]),
            "dilation": pick(1, 2, [2, 1]),
            "activation": pick(*ACTIVATIONS),
        }
        case("conv2d", x, weight, maybe(normal(groups * outputs)), groups=groups, **options)
    case("conv2d", normal(1, 130, 13, 13), normal(490, 130, 3, 3, scale=0.03), padding=1)
    case("conv2d", normal(1, 600, 13, 13), normal(9, 600, 1, 1, scale=0.04))
    for _ in range(60):
        groups, inputs, outputs, stride = (
            pick(1, 1, 3),
            pick(1, 2, 9),
            pick(1, 2, 7),
            pick(1, 2, 3, 4),
        )
        x = normal(pick(1, 2), groups * inputs, pick(17, 30), dtype=any_float())
        bias, size = maybe(normal(groups * outputs)), pick(1, 3, 4, 6)
        options = {
            "stride": stride,
            "padding": pick(0, 1, 7),
            "dilation": pick(1, 1, 2, 3),
            "groups": groups,
            "activation": pick(*ACTIVATIONS),
        }
        case("conv1d", x, normal(groups * outputs, inputs, size, scale=0.2), bias, **options)
        options["outputPadding"] = pick(0, stride - 1)
        weight = normal(groups * inputs, outputs, size, dtype=any_float(), scale=0.2)
        case("convTranspose1d", x, weight, bias, **options)
        options["padding"] = [0, options["padding"]]
        x = normal(1, groups * inputs, pick(1, 4), 15)
        weight = normal(groups * inputs, outputs, pick(1, 3), size, scale=0.2)
        case("convTranspose2d", x, weight, bias, **options)
    for op in ("maxPool2d", "avgPool2d"):
        case(op, normal(2, 3, 7, 7), 7)
        case(op, normal(1, 2, 8, 11, dtype=np.float16), 2)
        case(op, normal(2, 3, 37, 41) - 3, 3, stride=2, padding=1)
        case(op, normal(1, 2, 9, 9), [2, 5], stride=[3, 1], padding=[0, 2])
    for mode, size in itertools.product(
        ("nearest", "bilinear"), ([1, 1], [14, 33], [5, 4], [3, 70])
    ):
        case("interpolate", normal(2, 3, 7, 11, dtype=any_float()), size, mode=mode)


def training():
    edges = np.array([0, np.inf, -np.inf, np.nan, 1e-30, 1e30, -1e30, 88, -88], "f")
    for x in (np.linspace(-25, 25, 1001, dtype="f"), edges, normal(0, 3), normal(9, dtype="e")):
        case("hardSwish", x)
        for op in ("leakyRelu", "elu", "softplus"):
            case(op, x)
            case(op, x, 0.5)
    for shape, reduction in itertools.product(((300, 70), (2, 5, 3)), ("mean", "sum", "none")):
        x, shares = normal(*shape), rng.random(shape, "f")
        labels = rng.integers(shape[1], size=shape[:1] + shape[2:])
        for targets, smoothing in itertools.product((labels, shares), (0, 0.1)):
            case("crossEntropy", x, targets, labelSmoothing=smoothing, reduction=reduction)
        case("binaryCrossEntropyWithLogits", x * 30, shares, reduction=reduction)
        case("mseLoss", x, shares, reduction=reduction)
    case("embedding", labels, normal(5, 4))
    case("oneHot", labels, 5)
    for p in (0, 1):
        case("dropout", normal(3, 4, dtype=any_float()), p)
    for (op, gates), (batch, size) in itertools.product(
        (("lstm", 4), ("gru", 3)), ((1, 7), (40, 130))
    ):
        weights = (normal(gates * size, n, dtype=any_float(), scale=n**-0.5) for n in (5, size))
        case(op, normal(4, batch, 5), *weights, normal(gates * size), normal(gates * size))


def quantized():
    shapes = ((1, 32), (8, 64), (13, 96), (70, 2112), (150, 32))
    for name, shape in itertools.product(("q8_0", "q4_0"), shapes):
        kind = GGMLQuantizationType[name.upper()]
        weight = normal(*shape, scale=shape[1] ** -0.5)
        if shape[0] > 8:
            weight[0], weight[1], weight[2] = 0, weight[1] * 1e-4, np.round(weight[2] * 20) / 2
            weight[3, :32] = np.arange(32) - 15.5
            weight[3, 0] = 127
        blocks = quants.quantize(weight, kind)
        values = quants.dequantize(blocks, kind)
        x, bias = normal(70, shape[1]), normal(shape[0])
        sums = FORMULAS["linear"](widened(x), widened(values), bias)
        fields = {"weight": weight, "blocks": blocks, "values": values, "x": x, "bias": bias}
        matrices.append(
            {"format": name, "sums": stored(sums)} | {k: stored(v) for k, v in fields.items()}
        )


for make in (activations, rows, linears, attentions, images, quantized, training):
    make()
folder = Path(sys.argv[1])
save_file(tensors, folder / "tensors.safetensors")
(folder / "cases.json").write_text(json.dumps({"layers": layers, "matrices": matrices}))
